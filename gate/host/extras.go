package host

import (
	"fmt"
	"path/filepath"
	"strings"
)

// mcpSettings says where a host keeps its MCP servers.
type mcpSettings struct {
	checkout, user string
	// besideHome puts the user's file in HOME, unless the host's home was moved.
	besideHome bool
	// key holds the servers in a JSON file, and entry is one, with a verb for the
	// program. Both are "" for Codex's TOML.
	key, entry string
}

// MCPServer is the name under which shgate-mcp is registered.
const MCPServer = "shgate"

const codexServerHeader = "\n[mcp_servers." + MCPServer + "]\n"

// MCPSettings returns the path of the file that lists the host's MCP servers.
func (n Name) MCPSettings(scope Scope, root string, getenv func(string) string) string {
	host := n.describe()
	switch {
	case scope != User:
		return filepath.Join(root, host.mcp.checkout)
	case host.mcp.besideHome && getenv(host.home.variable) == "":
		return filepath.Join(getenv("HOME"), host.mcp.user)
	}
	return filepath.Join(host.home.dir(getenv), host.mcp.user)
}

// MCPProgram returns the program of the gate's MCP server in the text of
// [Name.MCPSettings], or "".
func (n Name) MCPProgram(settings string) string {
	key := n.describe().mcp.key
	if key == "" {
		return readTOML(settings).get("mcp_servers", MCPServer, "command")
	}
	if words := lenient(settings).Get(key + "." + MCPServer + ".command").Array(); len(words) > 0 {
		return words[0].Str
	}
	return ""
}

// AddMCP returns the text of [Name.MCPSettings] with the gate's server in it.
func (n Name) AddMCP(settings, program string) (string, error) {
	mcp := n.describe().mcp
	if mcp.key == "" {
		return setTOML(settings, []string{"mcp_servers", MCPServer}, codexServerHeader, "command", program)
	}
	d, err := parseDocument(settings, n.describe().format != plainJSON)
	if err != nil {
		return "", err
	}
	if !d.get(mcp.key).Exists() {
		d.add("", mcp.key, "{}")
	}
	entry := mcp.key + "." + MCPServer
	switch command := d.get(entry + ".command"); {
	case !d.get(mcp.key).IsObject():
		return "", fmt.Errorf("%q is not an object", mcp.key)
	case !d.get(entry).Exists():
		d.add(mcp.key, MCPServer, fmt.Sprintf(mcp.entry, jsonString(program)))
	case !strings.HasPrefix(filepath.Base(n.MCPProgram(settings)), MCPServer):
		return "", fmt.Errorf("it has another server called %s", MCPServer)
	case command.IsArray():
		d.set(entry+".command.0", program)
	default:
		d.set(entry+".command", program)
	}
	return d.String(), nil
}

// RemoveMCP undoes [Name.AddMCP]. It returns "" if the file then holds nothing.
func (n Name) RemoveMCP(settings string) (string, error) {
	program, key := n.MCPProgram(settings), n.describe().mcp.key
	switch {
	case !strings.HasPrefix(filepath.Base(program), MCPServer):
		return settings, nil
	case key == "":
		return removeTOML(settings, codexServerHeader, "command", program), nil
	}
	d, err := parseDocument(settings, true)
	if err != nil {
		return "", err
	}
	d.remove(key + "." + MCPServer)
	d.removeIfEmpty(key)
	return d.unlessEmpty(), nil
}

// A reviewerFile says how a host defines a subagent. The paths have a verb for
// its name.
type reviewerFile struct {
	checkout, user string
	text           func(name, description, prompt string) string
}

// Reviewer returns the file that defines a subagent. The path is "" if the
// host's subagents can earn no marker.
func (n Name) Reviewer(scope Scope, root string, getenv func(string) string, name, description, prompt string) (path, text string) {
	host := n.describe()
	if host.reviewer.text == nil {
		return "", ""
	}
	path = filepath.Join(root, fmt.Sprintf(host.reviewer.checkout, name))
	if scope == User {
		path = filepath.Join(host.home.dir(getenv), fmt.Sprintf(host.reviewer.user, name))
	}
	return path, host.reviewer.text(name, description, prompt)
}

func markdownAgent(name, description, prompt string) string {
	return "---\nname: " + jsonString(name) + "\ndescription: " + jsonString(description) + "\n---\n\n" + prompt
}

func tomlAgent(name, description, prompt string) string {
	return "name = " + jsonString(name) + "\ndescription = " + jsonString(description) + "\ndeveloper_instructions = '''\n" + prompt + "'''\n"
}
