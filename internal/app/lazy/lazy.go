// Package lazy keeps work that few runs need out of the program's start-up.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern returns a function that compiles a regular expression on its first call.
func Pattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
