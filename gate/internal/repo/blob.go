package repo

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/config"
)

// A Blob is a file in a commit. The zero value is no file.
type Blob struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func (b Blob) file() *config.File {
	if b.Name == "" {
		return nil
	}
	return &config.File{Name: b.Name, Text: []byte(b.Text)}
}

// Same reports whether two files are both absent, or have one text.
func (b Blob) Same(other Blob) bool {
	return (b.Name == "") == (other.Name == "") && strings.ReplaceAll(b.Text, "\r\n", "\n") == strings.ReplaceAll(other.Text, "\r\n", "\n")
}

// Blobs returns the object that each "revision:path" names, or no file.
func (r *Repo) Blobs(specs ...string) ([]Blob, error) {
	args := []string{"cat-file", "--batch"}
	if !strings.HasPrefix(specs[0], ":") { // git follows no links in the index
		args = append(args, "--follow-symlinks")
	}
	out, err := r.Query(Command{Args: args, Stdin: strings.Join(specs, "\n") + "\n"})
	found := make([]Blob, len(specs))
	for i := 0; i < len(specs) && err == nil; i++ {
		var header string
		header, out, _ = strings.Cut(out, "\n")
		size, notSize := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1:])
		if notSize != nil { // it is missing
			continue
		}
		if size >= len(out) {
			return nil, fmt.Errorf("git cat-file cut %s short", specs[i])
		}
		if strings.Contains(header, " blob ") || strings.HasSuffix(specs[i], ":") {
			found[i] = Blob{Base{Ref: specs[i]}.String(), out[:size]}
		}
		out = out[size+1:]
	}
	return found, err
}
