package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/spec"
)

const (
	noiseSuffix = "_se"
	// mostNames bounds the names that are followed, of which the first results and words are kept.
	mostNames = 4096
)

var (
	// progressLine matches a line of a training log, in which a result is expected many times.
	progressLine = lazy.Pattern(`(?i)epoch|step|iter|%\||it/s|s/it`)
	barMarks     = [][]byte{[]byte("it/s"), []byte("s/it"), []byte("%|")}
)

// reports collects what a command's output says under each name.
type reports struct {
	// mutex is held by the reader of either stream while it writes.
	mutex sync.Mutex

	command  Command
	secrets  secrets
	follower *follower // nil with no Step
	// params holds the parameters' names in lower case.
	params map[string]bool
	// phrases lists the known names that would be split, longest first.
	phrases []string

	byName map[string]*report
	// all is in the order of first sight, after the wanted. needed holds the objectives and the
	// required results, and patterned those with a regular expression.
	all, needed, patterned []*report

	// These describe the line in hand. lines counts those before it.
	line    []byte
	stderr  bool
	lines   int
	members []member
	// latest is the name that was last reported.
	latest *report
	// lastLine is the last line of standard output that was not blank, cut to just over longestValue.
	lastLine []byte
}

// report is what has been said under one name.
type report struct {
	name string
	// wanted marks a result that the study names, or its "_se". It is kept whatever it looks like, and read at once.
	// Any other is read at the end, from the text of its last report, unless it is ignored.
	wanted, needed, ignored bool
	pattern                 Pattern
	// text starts with the last value, which was written in that form on that line. line is 0 before the first.
	text []byte
	form form
	line int
	tally
	// later is a value that followed the name after that, in a form which is not read.
	later []byte
	// aside is the last value on standard error, when that is not the stream to read. inBar is set if a progress bar showed it.
	aside []byte
	inBar bool
	// unread is set while text has yet to be taken.
	unread bool
	// next is the name that followed this one last time. As a log repeats itself, that spares most look-ups.
	next *report
}

func newReports(c Command, attempt Attempt) *reports {
	r := &reports{command: c, secrets: c.secrets(), params: map[string]bool{}, byName: map[string]*report{}, latest: new(report)}
	for _, name := range slices.Concat(c.Objectives, c.Required) {
		if e := r.want(name); !e.needed {
			e.needed, r.needed = true, append(r.needed, e)
			r.want(name + noiseSuffix)
		}
	}
	for _, name := range append(slices.Clone(c.Context), c.Step) {
		if name != "" {
			r.want(name).isCount = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Patterns)) {
		e := r.want(name)
		if e.pattern = c.Patterns[name]; e.pattern.Regexp != nil {
			r.patterned = append(r.patterned, e)
		}
	}
	for _, e := range r.all {
		e.unit = attempt.Units.of(e.name)
	}
	parameters := slices.AppendSeq(slices.Clone(c.Parameters), maps.Keys(attempt.Params))
	for _, name := range parameters {
		r.params[strings.ToLower(name)] = true
	}
	var phrases []string
	for _, name := range slices.AppendSeq(parameters, maps.Keys(r.byName)) {
		if r.nameStart([]byte(name)) != 0 {
			phrases = append(phrases, name)
		}
	}
	r.phrases = slices.SortedFunc(slices.Values(phrases), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return r
}

func (r *reports) want(name string) *report {
	if r.byName[name] == nil {
		r.add(name).wanted = true
	}
	return r.byName[name]
}

func (r *reports) add(name string) *report {
	e := &report{name: name}
	r.byName[name], r.all = e, append(r.all, e)
	return e
}

func (r *reports) isWanted(name string) bool { return r.byName[name] != nil && r.byName[name].wanted }

// beginLine comes before the reading of a line, or of a piece of a long one.
func (r *reports) beginLine(line []byte, stderr bool) {
	r.line, r.stderr = line, stderr
	r.lines++
}

// endLine seeks the patterns and the mentions in a line whose reports have been read. What comes before from is only context.
func (r *reports) endLine(untrimmed []byte, from int) {
	if !r.stderr && len(r.line) > 0 {
		r.lastLine = append(r.lastLine[:0], r.line[:min(len(r.line), longestValue+1)]...)
	}
	for _, e := range r.needed {
		if e.line > 0 && e.line < r.lines && e.pattern.Regexp == nil && e.pattern.Take == "" && e.pattern.Stderr == r.stderr {
			if value := mention(r.line, []byte(e.name), min(from, len(r.line))); looksNumeric(value) {
				e.later = append(e.later[:0], value...)
			}
		}
	}
	if r.patterned != nil {
		r.readPatterns(untrimmed)
	}
	r.follow()
}

func looksNumeric(value []byte) bool {
	if len(value) == 0 {
		return false
	}
	if c := value[0]; !isLetter(c) {
		return isDigit(c) || c == '-' || c == '+' || c == '.' || c == '['
	}
	_, length := wrapped(value)
	word := value[:wordEnd(value)]
	return length > 0 || bytes.EqualFold(word, []byte("nan")) || bytes.EqualFold(word, []byte("inf"))
}

// record takes in a report whose value is at the start of text.
func (r *reports) record(name, text []byte, how form) {
	e := r.latest.next
	if e == nil || e.name != string(name) {
		e = r.byName[string(name)]
	}
	if e == nil {
		if r.stderr || len(r.all) >= mostNames || len(name) > longestName {
			return
		}
		e = r.add(string(name))
		e.ignored = !r.isSideResult(e.name)
	}
	if r.latest.next != e {
		r.latest.next = e
	}
	switch r.latest = e; {
	case e.ignored, e.pattern.Regexp != nil:
	case !e.wanted && how.isLoose() && !looksNumeric(text):
	case e.needed && how == looseToken && len(text) > 0 && (text[0] == '\'' || text[0] == '"'): // an echo, as in SGD(loss='hinge')
	case r.stderr && !e.pattern.Stderr:
		if e.needed {
			e.aside = append(e.aside[:0], text[:min(len(text), longestValue+1)]...)
			e.inBar = slices.ContainsFunc(barMarks, func(mark []byte) bool { return bytes.Contains(r.line, mark) })
		}
	case r.stderr == e.pattern.Stderr:
		e.text, e.form, e.line = append(e.text[:0], text[:min(len(text), longestValue+1)]...), how, r.lines
		// Once the unit and the warning are settled, nothing but the last report matters.
		if e.unread = r.follower == nil && e.count > 0 && (e.varied || e.pattern.Take == "last"); e.unread {
			e.later = e.later[:0]
		} else if e.wanted {
			q, ok := e.parse()
			r.take(e, q, ok)
		}
	}
}

// catchUp takes a report that was left unread.
func (r *reports) catchUp(e *report) {
	if e.unread {
		later := e.later
		q, ok := e.parse()
		r.take(e, q, ok)
		e.unread, e.later = false, later
	}
}

// parse reads the last value.
func (e *report) parse() (q quantity, ok bool) {
	q, length := readQuantity(e.text)
	return q, length > 0 && (!e.form.isMember() || length == len(e.text))
}

// written returns the last value as it was written.
func (e *report) written() []byte {
	if e.form.isMember() {
		return e.text
	}
	return token(e.text)
}

// unquoted returns the text of a JSON or Python string, and anything else as it is.
func unquoted(value []byte) (text string) {
	if json.Unmarshal(value, &text) == nil && value[0] == '"' {
		return text
	}
	if last := len(value) - 1; last > 0 && value[0] == '\'' && value[last] == '\'' {
		return string(value[1:last])
	}
	return string(value)
}

// isSideResult tells a result's name from an echoed setting, a flag, a reserved name, a secret's and binary noise.
func (r *reports) isSideResult(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return (unicode.IsLetter(first) || first == '_') && utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl) &&
		!r.params[strings.ToLower(name)] && !spec.IsReserved(name) && !isSecretName(name) && r.secrets.hide(name) == name
}

// numbers returns each result that is a finite number so far, and the units of those that have one.
func (r *reports) numbers(settled Units) (lode.Results, map[string]unit) {
	numbers, units, sideResults := lode.Results{}, map[string]unit{}, 0
	for _, e := range r.all {
		if r.catchUp(e); !e.wanted && e.line > 0 && sideResults < mostSideResults && !slices.Contains(r.secrets, string(e.written())) {
			e.tally = tally{unit: settled.of(e.name)}
			q, ok := e.parse()
			if r.take(e, q, ok); e.isSound() {
				sideResults++
			}
		}
		if e.isSound() {
			if numbers[e.name] = e.value(); e.unit.name != "" {
				units[e.name] = e.unit
			}
		}
	}
	for _, e := range r.needed { // A noise is in the unit of its result: the one that was printed, if it has none.
		name := e.name + noiseSuffix
		if noise, reported := numbers[name]; reported {
			if converted, ok := (quantity{noise, cmp.Or(units[name], e.printedIn)}).in(e.unit); ok {
				numbers[name] = converted
			} else {
				delete(numbers, name)
			}
			delete(units, name)
		}
	}
	return numbers, units
}
