package runner

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
)

// bareFlag matches an option that holds no value of its own, unlike -O2 and --rate=1.
var bareFlag = lazy.Pattern(`^(?:--[A-Za-z][\w.-]*|-[A-Za-z][A-Za-z_.-]*)$`)

// dangling returns the first argument that may be left out while the flag before it stays, because of a parameter that may vanish from it.
func (c Command) dangling(space lode.Space, vanishes func(p lode.Parameter, arg string) bool) (_ *lode.InputError, name string) {
	for _, program := range c.programs() {
		for i := 2; i < len(program.args); i++ {
			flag, arg := program.args[i-1], program.args[i]
			for _, p := range space {
				if !hasPlaceholder(arg, p.Name) || !vanishes(p, arg) || !bareFlag().MatchString(flag) || isOption(arg, p) {
					continue
				}
				joined := flag + "=" + arg
				if len(flag) == 2 {
					joined = flag + arg
				}
				return &lode.InputError{Path: []string{program.key, strconv.Itoa(i)}, Reason: fmt.Sprintf(
					"%q is left out, and %s then has no value. Write one argument, %q; or, if %[2]s takes no value, put it elsewhere", arg, flag, joined)}, p.Name
			}
		}
	}
	return nil, ""
}

// isOption reports an argument that is an option itself, as "--times={n}" is, or "{unroll}" with the value -funroll-loops.
func isOption(arg string, p lode.Parameter) bool {
	return strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "{"+p.Name+"}") &&
		slices.ContainsFunc(p.Values, func(v lode.Value) bool { return !v.IsNumber() && strings.HasPrefix(v.String(), "-") })
}

// checkFlags refuses ["--C", "{C}"] for a conditional C.
func (c Command) checkFlags(space lode.Space) error {
	err, name := c.dangling(space, func(p lode.Parameter, _ string) bool { return p.When != "" })
	if err == nil {
		return nil
	}
	err.Reason = fmt.Sprintf("where %s is inactive, %s", name, err.Reason)
	return err
}

// Doubts returns warnings of what may be meant: in [make, -B, "{target}"], an empty target leaves no flag without its value.
func (c Command) Doubts(space lode.Space) []string {
	err, name := c.dangling(space, func(p lode.Parameter, arg string) bool {
		return arg == "{"+p.Name+"}" && slices.Contains(p.Values, lode.Text(""))
	})
	if err == nil {
		return nil
	}
	err.Reason = fmt.Sprintf("where %s is empty, %s", name, err.Reason)
	return []string{err.Error()}
}
