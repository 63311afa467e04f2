package action

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A Setting is one entry of git's configuration.
type Setting struct {
	// Key has its section and its last part in lower case, as git lists it.
	Key string
	// Value is "true" for a key that has none.
	Value call.Word
	// Scope is where a stored setting is kept.
	Scope Scope
}

// A Scope is one of git's configuration files. Git reads them in this order.
type Scope int

// The scopes.
const (
	System Scope = iota - 2
	Global
	Local     // the worktree's own file too
	Inherited // the environment that the gate itself runs in
)

// A Config holds settings in the order git reads them.
type Config []Setting

// Get returns the last value of a key, which is the one that counts.
func (c Config) Get(key string) (value call.Word, ok bool) {
	for _, v := range slices.Backward(c) {
		if v.Key == key {
			return v.Value, true
		}
	}
	return "", false
}

// All returns every value of a key.
func (c Config) All(key string) []call.Word {
	var values []call.Word
	for _, s := range c {
		if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// Bool reports whether a key is known to be true.
func (c Config) Bool(key string) bool {
	value, _ := c.Get(key)
	switch strings.ToLower(string(value)) {
	case "true", "yes", "on":
		return true
	}
	n, err := strconv.ParseInt(strings.TrimRight(string(value), "kmgKMG"), 0, 64)
	return err == nil && n != 0
}

// ParseScope reads a scope as git config --show-scope names it.
func ParseScope(name string) Scope {
	switch name {
	case "local", "worktree":
		return Local
	case "global":
		return Global
	case "command":
		return Inherited
	}
	return System
}
