package gate

import "github.com/shgate/shgate/gate/shell"

// analyse stands in until gate/shell can read text: all of it goes to the net.
func analyse(text string, _ shell.Options) shell.Result {
	return shell.Result{Unread: []shell.Unread{{Text: text, Why: "the shell analysis is not built yet"}}}
}
