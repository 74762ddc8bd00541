package table

import (
	"fmt"
	"slices"
	"strings"
)

// mostFaults is how many faults one message lists. So many have a common cause.
const mostFaults = 200

// faults gathers what is wrong with a table, so that one attempt shows all of it.
type faults []error

// add takes any number of faults, of which each may be nil or itself a list. It passes over one that it has.
func (f *faults) add(errs ...error) {
	for _, err := range errs {
		if list, ok := err.(faults); ok { //nolint:errorlint // only a bare list is taken apart
			f.add(list...)
		} else if err != nil && !f.full() && !slices.Contains(*f, err) {
			*f = append(*f, err)
		}
	}
}

// full says that reading on would add nothing to the message.
func (f faults) full() bool { return len(f) > mostFaults }

// err returns nil if there is no fault.
func (f faults) err() error {
	switch len(f) {
	case 0:
		return nil
	case 1:
		return f[0]
	default:
		return f
	}
}

func (f faults) Unwrap() []error { return f }

func (f faults) Error() string {
	lines := []string{fmt.Sprintf("the table has %d faults:", len(f))}
	if f.full() {
		lines[0] = fmt.Sprintf("the table has more than %d faults, of which the first are:", mostFaults)
	}
	for _, err := range f[:min(len(f), mostFaults)] {
		lines = append(lines, err.Error())
	}
	return strings.Join(lines, "\n")
}
