package config

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// A Setting is a key with the value in force.
type Setting struct {
	// Key is dotted. Entries are counted from 1, as in "forbid.1.command".
	Key string
	// Value is a bool, an int, a string or a []string.
	Value  any
	Origin Origin
}

// Settings lists every key.
func (p *Policy) Settings() []Setting {
	var all []Setting
	for _, f := range p.fields() {
		all = append(all, Setting{f.key, f.get(), p.Origin(f.key)})
	}
	entry := func(i int, fields []field, origin Origin) {
		for _, f := range fields {
			table, leaf := split(f.key)
			all = append(all, Setting{table + "." + strconv.Itoa(i+1) + "." + leaf, f.get(), origin})
		}
	}
	for i, r := range p.Reviews {
		entry(i, r.fields(), r.Origin)
	}
	for i, f := range p.Forbids {
		entry(i, f.fields(), f.Origin)
	}
	return all
}

// Get returns one key's setting, or all those of a table.
func (p *Policy) Get(key string) ([]Setting, error) {
	var found []Setting
	for _, s := range p.Settings() {
		if s.Key == key || strings.HasPrefix(s.Key, key+".") {
			found = append(found, s)
		}
	}
	if len(found) == 0 && !isEntries(key) {
		return nil, errors.New(unknown("key", key))
	}
	return found, nil
}

func (f field) get() any {
	switch place := f.place.(type) {
	case *bool:
		return *place
	case *int:
		return *place
	case *time.Duration:
		return place.String()
	case *[]string:
		return append([]string{}, *place...)
	}
	return *f.place.(*string)
}
