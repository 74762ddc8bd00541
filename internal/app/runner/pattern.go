package runner

import (
	"regexp"
	"strconv"
	"strings"
)

// Takes lists the values of [Pattern.Take].
var Takes = []string{"last", "first", "min", "max", "mean", "sum"}

// Pattern finds a result in output of any form, line by line.
type Pattern struct {
	// Regexp has one group, which holds the number.
	Regexp *regexp.Regexp
	// Stderr reads standard error instead of standard output.
	Stderr bool
	// Take says which of several matches counts. Empty is "last".
	Take string
}

// matches is what a pattern has found so far.
type matches struct {
	count int
	taken float64
}

// readPatterns searches a line of one stream.
func (r *reports) readPatterns(line []byte, stderr bool) {
	for name, pattern := range r.patterns {
		if pattern.Stderr != stderr {
			continue
		}
		for _, match := range pattern.Regexp.FindAllSubmatch(line, -1) {
			r.take(name, pattern.Take, strings.TrimSpace(string(match[1][:min(len(match[1]), longestValue+1)])))
		}
	}
}

// take joins a match to those before it. One that is not a finite number spoils a mean or a
// sum for good, and is passed over by min and max unless there is nothing else.
func (r *reports) take(name, how, text string) {
	earlier, seen := r.texts[name]
	_, sound := finite(earlier)
	value, ok := finite(text)
	m := r.matched[name]
	switch {
	case how == "first" && seen, (how == "min" || how == "max") && sound && !ok, (how == "mean" || how == "sum") && seen && !sound:
		return
	case !ok:
		r.store(name, text)
		return
	case m.count == 0, how == "", how == "last":
		m.taken = value
	case how == "min":
		m.taken = min(m.taken, value)
	case how == "max":
		m.taken = max(m.taken, value)
	case how == "sum":
		m.taken += value
	case how == "mean":
		m.taken += (value - m.taken) / float64(m.count+1)
	}
	m.count++
	r.matched[name] = m
	r.store(name, strconv.FormatFloat(m.taken, 'g', -1, 64))
}

func (p Pattern) stream() string {
	if p.Stderr {
		return "standard error"
	}
	return "standard output"
}
