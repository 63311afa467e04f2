package gate_test

import (
	"fmt"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
)

func ExampleCheck() {
	for _, command := range []string{
		`git commit -m "never git push --force"`,
		`flag=--force; git push $flag`,
	} {
		// With a policy and a lookup of its own, the request reads no repository.
		v := gate.Check(gate.Request{Command: command, Dir: "/work", Policy: config.Default(), Lookup: gate.NoConfig{}})
		fmt.Printf("%s %q %s\n", v.Decision, v.Rule, v.Calls[0])
	}
	// Output:
	// pass "" git commit -m 'never git push --force'
	// deny "force-push" git push --force
}
