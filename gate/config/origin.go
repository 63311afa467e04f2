package config

import "slices"

import "strconv"

// An Origin says where a value was set. The zero value is the built-in default.
type Origin struct {
	// Source is the path of a file or the name of a variable.
	Source string
	// Line is 0 for a variable, and for a fault of a whole file.
	Line int
}

// String returns "file:line", a variable's name, or "default".
func (o Origin) String() string {
	switch {
	case o.Source == "":
		return "default"
	case o.Line == 0:
		return o.Source
	}
	return o.Source + ":" + strconv.Itoa(o.Line)
}

// An Error is a fault in a policy file or variable.
type Error struct {
	Origin
	Cause string
}

func (e *Error) Error() string { return e.String() + ": " + e.Cause }

type keyOrigin struct {
	key string
	Origin
}

// Origin returns where a key, such as "stop.enabled", got its value.
func (p *Policy) Origin(key string) Origin {
	for _, v := range slices.Backward(p.origins) {
		if v.key == key {
			return v.Origin
		}
	}
	return Origin{}
}

func (p *Policy) isSet(key string) bool { return p.Origin(key) != Origin{} }
