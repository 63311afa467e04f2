package oracle_test

import (
	"context"
	"fmt"
	"log"

	"github.com/shgate/shgate/oracle"
)

// The oracle shows what a shell really runs. This example needs a sandbox, so
// go test compiles it, and TestExample runs it where there is one.
func Example() {
	ctx := context.Background()
	shells, _, err := oracle.FindShells([]string{"bash"})
	if err != nil {
		log.Fatal(err)
	}
	o, err := oracle.Open(ctx, oracle.Options{Shells: shells, AllowLandlock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer o.Close()

	result, err := o.Run(ctx, shells[0], oracle.Case{
		Command: `flags="--force origin"; git push $flags "$(git branch --show-current)"`,
		Replies: []oracle.Reply{{Prefix: []string{"git", "branch"}, Stdout: "topic\n"}},
	})
	if err != nil {
		fmt.Println(err)
	}
	for _, call := range result.Calls {
		fmt.Println(call.Argv, "in", call.Dir)
	}
}
