package runner

import (
	"bytes"
	"regexp"

	"github.com/lode/lode/internal/app/lazy"
)

// Pattern says how a result is found in the output.
type Pattern struct {
	// Regexp, unless nil, takes the place of name=value reports. It has one group, which holds the number, and is sought in each line.
	Regexp *regexp.Regexp
	// Stderr reads standard error instead of standard output.
	Stderr bool
	// Take is one of [Takes], and says which of several reports counts. Empty is "last", with a warning where that may not be meant.
	Take string
}

// restOfNumber matches what a group such as (\d+) or ([\d.]+) leaves behind of 1.5, 1,234 and 1e-3.
var restOfNumber = lazy.Pattern(`^(?:\.\d+|(?:,\d{3})+\b|[eE][-+]?\d+)+`)

// readPatterns searches a line of the stream in hand.
func (r *reports) readPatterns(line []byte) {
	for _, e := range r.patterned {
		if e.pattern.Stderr != r.stderr || len(line) == 0 {
			continue
		}
		for _, match := range e.pattern.Regexp.FindAllSubmatchIndex(line, -1) {
			var group, rest []byte
			if match[2] >= 0 {
				group, rest = bytes.TrimSpace(line[match[2]:match[3]]), line[match[3]:]
			}
			e.text, e.form, e.line = append(e.text[:0], group[:min(len(group), longestValue+1)]...), plainMember, r.lines
			if match[3] == match[1] && len(rest) > 1 && rest[0] != ' ' {
				e.text = append(e.text, restOfNumber().Find(rest[:min(len(rest), longestValue)])...)
			}
			q, ok := e.parse()
			if _, isPlain := finite(group); ok && isPlain && len(e.text) == len(group) {
				q, _ = withUnit(q.number, rest)
			}
			r.take(e, q, ok)
		}
	}
}

func (p Pattern) stream() string {
	if p.Stderr {
		return "standard error"
	}
	return "standard output"
}
