// Package stop_test checks the answers that the scripts' gh gives against the
// real gh, the first on PATH, on a mock GitHub.
package stop_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/realtool"
	"github.com/shgate/shgate/oracle/sandbox"
)

func TestAnswersAreThoseOfTheRealGH(t *testing.T) {
	lab, err := realtool.Open(t.Context(), realtool.Options{GH: oracletest.Program(t, "gh")})
	if errors.Is(err, sandbox.ErrUnavailable) {
		oracletest.Missing(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	defer lab.Close()
	offline := map[string]string{"config.yml": "version: \"1\"\nhttp_unix_socket: closed.sock\n"}
	if err := lab.Reset(t.Context(), realtool.Clean, offline); err != nil {
		t.Fatal(err)
	}
	if _, err := lab.Output(t.Context(), "git", "config", "branch.topic.remote", "github"); err != nil {
		t.Fatal(err)
	}
	files, err := filepath.Glob("testdata/gh/*")
	if err != nil || len(files) == 0 {
		t.Fatal("no answers: ", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			answer, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			call := realtool.Call{Argv: []string{"gh", "pr", "view", "--json", "number,state,headRefOid,statusCheckRollup"}}
			var want realtool.Object
			lab.GitHub.PullRequest = nil
			switch name := filepath.Base(file); {
			case name == "logged-out":
				call.Env = []string{"GH_TOKEN="}
			case name == "offline":
				call.Env = []string{"GH_CONFIG_DIR=" + lab.WorkTree()}
			case json.Unmarshal(answer, &want) == nil:
				lab.GitHub.PullRequest = onGitHub(want)
			}
			r, err := lab.Run(t.Context(), call)
			if err != nil {
				t.Fatal(err)
			}
			var got realtool.Object
			stderr, status, _ := strings.Cut(strings.TrimPrefix(string(answer), "! "), "\n? ")
			if want == nil && (!strings.Contains(r.Stderr, stderr) || fmt.Sprintln(r.Status) != status) ||
				want != nil && (r.Status != 0 || json.Unmarshal([]byte(r.Stdout), &got) != nil || !within(want, got)) {
				t.Errorf("the stub says\n%s\ngh exits %d with\n%s%s", answer, r.Status, r.Stdout, r.Stderr)
			}
		})
	}
}

// onGitHub returns a pull request as the API holds it, with the checks nested.
func onGitHub(shown realtool.Object) realtool.Object {
	pr := realtool.NewGitHub().PullRequest
	pr["headRefName"], pr["state"], pr["headRefOid"] = "topic", shown["state"], shown["headRefOid"]
	var checks []realtool.Object
	for _, check := range shown["statusCheckRollup"].([]any) {
		checks = append(checks, check.(realtool.Object))
	}
	commit := realtool.Object{"statusCheckRollup": nil}
	if len(checks) > 0 {
		commit["statusCheckRollup"] = realtool.Object{"contexts": realtool.Nodes(checks...)}
	}
	pr["commits"] = realtool.Nodes(realtool.Object{"commit": commit})
	return pr
}

// within reports whether got has all that want has. Releases of gh add fields.
func within(want, got any) bool {
	switch want := want.(type) {
	case realtool.Object:
		got, _ := got.(realtool.Object)
		for key, value := range want {
			if !within(value, got[key]) {
				return false
			}
		}
		return true
	case []any:
		got, _ := got.([]any)
		same := len(got) == len(want)
		for i := 0; same && i < len(want); i++ {
			same = within(want[i], got[i])
		}
		return same
	}
	return want == got
}
