package review

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	reviewedLabel = "REVIEWED:"
	verdictLabel  = "VERDICT:"
	approval      = "ship_it"
)

// approved returns the commit, or its prefix, that a report approves.
func approved(report string) (commit string, err error) {
	var verdict string
	for line := range strings.Lines(report) {
		// Markdown emphasis and code spans do not make a line a sentence.
		line = strings.TrimSpace(strings.NewReplacer("**", "", "`", "").Replace(line))
		if value, ok := strings.CutPrefix(line, reviewedLabel); ok {
			value = strings.ToLower(strings.TrimSpace(value))
			if !strings.HasPrefix(value, commit) && !strings.HasPrefix(commit, value) {
				return "", errors.New("the report names more than one commit as REVIEWED")
			}
			commit = max(commit, value)
		}
		if value, ok := strings.CutPrefix(line, verdictLabel); ok {
			verdict = strings.TrimSpace(value)
		} else if _, value, ok := strings.Cut(strings.ToUpper(line), verdictLabel); ok && verdict != "" {
			// Mid-sentence, a verdict cannot approve, but it can take one back.
			if value = strings.ToLower(strings.TrimSpace(value)); !strings.HasPrefix(value, approval) {
				verdict = value
			}
		}
	}
	switch {
	case verdict == "":
		return "", errors.New("the report has no line of its own that reads VERDICT: " + approval)
	case verdict != approval:
		return "", fmt.Errorf("the report's last verdict is %.40q, not %s", verdict, approval)
	case commit == "":
		return "", errors.New("the report has no line of its own that reads REVIEWED: <sha>")
	case len(commit) < 4 || strings.Trim(commit, "0123456789abcdef") != "":
		return "", fmt.Errorf("REVIEWED: %.70q is not a commit id", commit)
	}
	return commit, nil
}

// A transcript is what a subagent's record says about its review.
type transcript struct {
	start    time.Time
	lastText string // of its last message
	handback string // the message of its last SubagentHandback call
}

func readTranscript(path string) (t transcript, err error) {
	if path == "" {
		return t, errors.New("the host sent no transcript, so the start of the review is not known")
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return t, fmt.Errorf("the transcript %s is not a readable file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return t, err
	}
	defer f.Close()
	for lines := bufio.NewReader(f); err == nil; {
		var line string
		line, err = lines.ReadString('\n')
		t.read(line)
	}
	if !errors.Is(err, io.EOF) {
		return t, err
	}
	if t.start.IsZero() {
		return t, fmt.Errorf("the transcript %s has no timestamp, so the start of the review is not known", path)
	}
	return t, nil
}

func (t *transcript) read(record string) {
	if t.start.IsZero() {
		t.start, _ = time.Parse(time.RFC3339, gjson.Get(record, "timestamp").Str) // some records have none
	}
	// What a tool printed, or the reviewer was told, is not its report.
	if gjson.Get(record, "type").Str != "assistant" {
		return
	}
	content := gjson.Get(record, "message.content")
	if content.Type == gjson.String {
		t.lastText = content.Str
	}
	for _, block := range content.Array() {
		switch kind := block.Get("type").Str; {
		case kind == "text":
			t.lastText = block.Get("text").Str
		case kind == "tool_use" && block.Get("name").Str == "SubagentHandback":
			t.handback = block.Get("input.message").Str
		}
	}
}

// report returns the last message if it gives any verdict, else the handback.
func (t transcript) report(last string) string {
	if last == "" {
		last = t.lastText
	}
	if t.handback != "" && !givesVerdict(last) {
		return t.handback
	}
	return last
}

func givesVerdict(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimLeft(line, " \t*`"), verdictLabel) {
			return true
		}
	}
	return false
}
