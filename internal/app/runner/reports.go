package runner

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/spec"
)

const (
	separators = " \t,;"
	// mostSideResults caps the names kept besides the objectives.
	mostSideResults = 200
	// mostWords caps the reports that are kept as text. A log is full of them, and `lode best` shows them all.
	mostWords   = 10
	longestName = 128
	// longestValue leaves room for any float64 in plain decimal.
	longestValue = 512
)

var (
	// pythonNumber matches the non-finite numbers that Python writes into JSON, and strings, to step over them.
	pythonNumber = lazy.Pattern(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)
	// commaNumber matches 0,5 and 1,234.5, which would otherwise be read as 0 and 1.
	commaNumber = lazy.Pattern(`^([-+]?\d+(?:,\d[\d.]*)+(?:[eE][-+]?\d+)?)(?:[ \t,;]|$)`)
)

// reports collects the last report of each name in a command's standard output.
type reports struct {
	// mutex is held by the reader of either stream while it writes.
	mutex sync.Mutex

	objectives, required []string
	patterns             map[string]Pattern
	matched              map[string]matches
	follower             *follower // nil with no Step
	// wanted holds the results that the study names, and their "_se", which are kept whatever they look like.
	wanted map[string]bool
	// params holds the parameters' names in lower case.
	params map[string]bool
	// phrases lists the known names that a separator would split, longest first.
	phrases []string

	texts       map[string]string
	sideResults int
	// words holds the reports that are text, and env the variables that the command was given besides lode's own.
	words, env map[string]string
	// lastLine is the last line that was not blank, cut to just over longestValue.
	lastLine []byte
}

func newReports(c Command, params lode.Params) *reports {
	r := &reports{
		objectives: c.Objectives, required: c.Required, patterns: c.Patterns, matched: map[string]matches{},
		wanted: map[string]bool{}, params: map[string]bool{}, texts: map[string]string{}, env: c.Env,
	}
	for _, name := range slices.Concat(c.Objectives, c.Required) {
		r.wanted[name], r.wanted[name+"_se"] = true, true
	}
	for _, name := range c.Context {
		r.wanted[name] = true
	}
	if c.Step != "" {
		r.wanted[c.Step] = true
	}
	parameters := slices.AppendSeq(slices.Clone(c.Parameters), maps.Keys(params))
	for _, name := range parameters {
		r.params[strings.ToLower(name)] = true
	}
	for _, name := range slices.AppendSeq(parameters, maps.Keys(r.wanted)) {
		if strings.ContainsAny(name, separators+"=") || len(name) > longestName {
			r.phrases = append(r.phrases, name)
		}
	}
	slices.SortFunc(r.phrases, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return r
}

func (r *reports) readLine(line []byte) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
	if len(line) == 0 {
		return
	}
	r.noteLastLine(line)
	if line[0] != '{' || !r.readObject(line) {
		r.readTokens(line, 0, len(line))
	}
}

func (r *reports) noteLastLine(line []byte) {
	r.lastLine = append(r.lastLine[:0], line[:min(len(line), longestValue+1)]...)
}

// readObject reads a line that is a JSON object, and reports whether it was one.
func (r *reports) readObject(line []byte) bool {
	var object map[string]json.RawMessage
	if json.Unmarshal(line, &object) != nil {
		quoted := pythonNumber().ReplaceAllFunc(line, func(match []byte) []byte {
			if match[0] == '"' {
				return match
			}
			return strconv.AppendQuote(nil, string(match))
		})
		if json.Unmarshal(quoted, &object) != nil {
			return false
		}
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		r.record(name, object[name])
	}
	return true
}

// readTokens reads the name=value tokens whose "=" is in line[from:to].
func (r *reports) readTokens(line []byte, from, to int) {
	for from < to {
		offset := bytes.IndexByte(line[from:to], '=')
		if offset < 0 {
			return
		}
		from += offset + 1
		if name := r.nameAtEnd(line[:from-1]); name != "" {
			r.record(name, valueAtStart(line[from:]))
		}
	}
}

// nameAtEnd returns the name that text ends with, or "" if a token cannot have its "=" there.
func (r *reports) nameAtEnd(text []byte) string {
	startsToken := func(i int) bool { return i == 0 || strings.IndexByte(separators, text[i-1]) >= 0 }
	for _, phrase := range r.phrases {
		if start := len(text) - len(phrase); start >= 0 && string(text[start:]) == phrase && startsToken(start) {
			return phrase
		}
	}
	for start := len(text); len(text)-start <= longestName; start-- {
		if startsToken(start) {
			return string(text[start:])
		}
		if text[start-1] == '=' {
			break
		}
	}
	return ""
}

func valueAtStart(text []byte) []byte {
	text = text[:min(len(text), longestValue+1)]
	end := bytes.IndexAny(text, separators)
	if end < 0 {
		return text
	}
	if text[end] == ',' {
		if match := commaNumber().FindSubmatch(text); match != nil {
			return match[1]
		}
	}
	return text[:end]
}

func (r *reports) record(name string, value []byte) {
	if _, patterned := r.patterns[name]; patterned {
		return
	}
	text := string(value[:min(len(value), longestValue+1)])
	if _, seen := r.texts[name]; !seen && !r.wanted[name] {
		if r.sideResults == mostSideResults || !r.isSideResult(name) {
			return
		}
		if _, ok := finite(text); !ok {
			r.storeWord(name, text)
			return
		}
		r.sideResults++
	}
	r.store(name, text)
}

func (r *reports) store(name, text string) {
	r.texts[name] = text
	if r.follower != nil && (slices.Contains(r.objectives, name) || slices.Contains(r.required, name)) && !slices.Contains(r.follower.fresh, name) {
		r.follower.fresh = append(r.follower.fresh, name)
	}
}

// storeWord keeps a report that is text. One named as a variable of the environment may be a secret, and is left out.
func (r *reports) storeWord(name, text string) {
	if _, known := r.words[name]; !known {
		_, inherited := os.LookupEnv(name)
		_, given := r.env[name]
		if inherited || given || len(r.words) == mostWords || strings.HasSuffix(name, "_se") || r.isRespelled(name) {
			return
		}
	}
	if strings.HasPrefix(text, `"`) && json.Unmarshal([]byte(text), &text) != nil {
		return // It is cut off.
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil || text == "" || len(text) > longestValue ||
		!utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) || commaNumber().MatchString(text) {
		return
	}
	if r.words == nil {
		r.words = map[string]string{}
	}
	r.words[name] = text
}

// storeContext keeps as text the last report of each context parameter, unless that is a number.
func (r *reports) storeContext(names []string) {
	for _, name := range names {
		if text, reported := r.texts[name]; reported {
			r.storeWord(name, text)
		}
	}
}

// isRespelled reports a name that differs in case alone from that of another report.
func (r *reports) isRespelled(name string) bool {
	same := func(other string) bool { return strings.EqualFold(other, name) }
	return slices.ContainsFunc(slices.Concat(r.objectives, r.required, slices.Collect(maps.Keys(r.words))), same)
}

// isSideResult tells a result's name from an echoed setting, a flag, a reserved name and binary noise.
func (r *reports) isSideResult(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return (unicode.IsLetter(first) || first == '_') && len(name) <= longestName &&
		utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl) &&
		!r.params[strings.ToLower(name)] && !spec.IsReserved(name)
}
