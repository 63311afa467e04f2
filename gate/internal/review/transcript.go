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

	"github.com/shgate/shgate/gate/host"
)

// A transcript is what a subagent's record says about its review.
type transcript struct {
	start    time.Time
	lastText string // of its last message
	handback string // the message of its last SubagentHandback call
}

// flushTime is how long Copilot CLI may take to write what has happened to disk.
const flushTime = 3 * time.Second

// readTranscript reads the record of the subagent that has finished.
func readTranscript(e host.Event) (transcript, error) {
	path := e.Subagent.Transcript
	if path == "" {
		return transcript{}, errors.New("the host sent no transcript, so the start of the review is not known")
	}
	if e.Host != host.Copilot || e.AgentID == "" {
		return readRecords(path, "")
	}
	// Copilot CLI keeps a subagent's records among those of its parent.
	for end := time.Now().Add(flushTime); time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
		if t, err := readRecords(path, e.AgentID); err == nil {
			return t, nil
		}
	}
	return readRecords(path, "") // the review started no earlier than the session
}

// readRecords reads the records with an agent's id, or with "" all.
func readRecords(path, agentID string) (t transcript, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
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
		if agentID == "" || strings.Contains(line, agentID) && gjson.Get(line, "agentId").Str == agentID {
			t.read(line)
		}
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
		kind := block.Get("type").Str
		switch {
		case kind == "text":
			t.lastText = block.Get("text").Str
		case kind == "tool_use" && block.Get("name").Str == "SubagentHandback":
			t.handback = block.Get("input.message").Str
		}
	}
}
