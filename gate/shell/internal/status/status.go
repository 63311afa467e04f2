// Package status represents exit statuses that may not be known.
package status

// A Code is an exit status from 0 to 255, [Nonzero] or [Unknown].
type Code int

// The codes that have names.
const (
	Success  Code = 0
	Failure  Code = 1
	NotFound Code = 127
	Nonzero  Code = -1
	Unknown  Code = -2
)

// Of returns the status of a test.
func Of(ok bool) Code {
	if ok {
		return Success
	}
	return Failure
}

// Not returns the status after "!".
func (s Code) Not() Code {
	if s == Unknown {
		return s
	}
	return Of(s != Success)
}

// Or returns a code that covers both.
func (s Code) Or(o Code) Code {
	switch {
	case s == o:
		return s
	case s.Not() == Success && o.Not() == Success:
		return Nonzero
	}
	return Unknown
}
