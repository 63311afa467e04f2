package host

import (
	"fmt"
	"strings"
	"testing"
)

func TestChanges(t *testing.T) {
	patch := func(lines string) string { return jsonString("*** Begin Patch\n" + lines + "\n*** End Patch") }
	long := strings.Repeat("x", 5000)
	for _, test := range []struct{ tool, input, want string }{
		{"Write", `{"file_path":"/f","content":"new"}`, `/f "new"`},
		{"write", `{"filePath":"d/../f","content":""}`, `/app/f ""`},
		{"create", `{"path":"f","file_text":"new"}`, `/app/f "new"`},
		{"Edit", `{"file_path":"f","old_string":"b","new_string":"B"}`, `/app/f "a\nB\na\n"`},
		{"Edit", `{"file_path":"f","old_string":"a","new_string":"A"}`, `/app/f unknown`},
		{"replace", `{"file_path":"f","old_string":"a","new_string":"A","allow_multiple":true}`, `/app/f "A\nb\nA\n"`},
		{"edit", `{"path":"f","old_str":"  b","new_str":"B"}`, `/app/f unknown`},
		{"MultiEdit", `{"file_path":"f","edits":[{"old_string":"b","new_string":"c"},{"old_string":"c\n","new_string":""}]}`, `/app/f "a\na\n"`},
		{"NotebookEdit", `{"notebook_path":"/n","new_source":"x"}`, `/n unknown`},
		{"Delete", `{"file_path":"/f"}`, `/f deleted`},
		{"str_replace_editor", `{"command":"view","path":"/f"}`, ``},
		{"apply_patch", `{"command":` + patch("*** Add File: f\n+"+long+"\n*** Delete File: /g") + `}`, `/app/f "` + long + `\n"; /g deleted`},
		{"apply_patch", patch("*** Update File: f\n*** Move to: g\n@@ b\n-a\n+c"), `/app/f deleted; /app/g "a\nb\nc\n"`},
		{"patch", `{"patchText":` + patch("*** Update File: f\n@@\n-a\n+c\n*** End of File") + `}`, `/app/f "a\nb\nc\n"`},
		{"patch", `{"patchText":` + patch("*** Update File: f\n a\n-b\n@@\n+z") + `}`, `/app/f "a\na\nz\n"`},
		{"patch", `{"patchText":` + patch("*** Update File: f\n-z") + `}`, `/app/f unknown`},
	} {
		e, err := Decode(`{"cwd":"/app","tool_name":"`+test.tool+`","tool_input":`+test.input+`}`, getenv)
		var got []string
		for _, c := range e.Changes() {
			switch after, known := c.After("a\nb\na\n"); {
			case c.Deleted:
				got = append(got, c.Path+" deleted")
			case known:
				got = append(got, fmt.Sprintf("%s %q", c.Path, after))
			default:
				got = append(got, c.Path+" unknown")
			}
		}
		if err != nil || strings.Join(got, "; ") != test.want {
			t.Errorf("%s %.100s: got %.100q, %v", test.tool, test.input, got, err)
		}
	}
}
