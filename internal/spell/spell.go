// Package spell finds the known name that a mistyped one was meant to be.
package spell

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestCompared bounds the quadratic cost of an edit distance.
const longestCompared = 200

// Nearest returns the known name fewest edits from name, ignoring case, and that number of
// edits. The first of equally near names wins. With nothing to compare, it returns "" and -1.
func Nearest(name string, known []string) (nearest string, edits int) {
	edits = -1
	for _, candidate := range known {
		if len(name) > longestCompared || len(candidate) > longestCompared {
			continue
		}
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if edits < 0 || distance < edits {
			nearest, edits = candidate, distance
		}
	}
	return nearest, edits
}

// Hint returns the end of a message about an unknown name: `; did you mean "rate"?` when
// a known one is within half its length in edits, and otherwise the known ones, if few.
func Hint(name string, known []string) string {
	const mostListed = 20
	nearest, edits := Nearest(name, known)
	switch {
	case edits >= 0 && edits <= (utf8.RuneCountInString(name)+1)/2:
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(known) > 0 && len(known) <= mostListed:
		return "; expected one of: " + strings.Join(known, ", ")
	default:
		return ""
	}
}
