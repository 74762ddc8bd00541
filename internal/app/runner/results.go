package runner

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
)

const (
	// mostSideResults caps the numbers kept besides those that the study names.
	mostSideResults = 200
	// mostWords caps the reports that are kept as text. A log is full of them, and `lode best` shows them all.
	mostWords = 10
)

// conclude joins the reports to what lode measured, or says why they fail the trial.
func (r *reports) conclude(measured lode.Results, settled Units) Outcome {
	for _, e := range r.needed {
		r.fallBack(e, measured)
	}
	outcome := r.soFar(settled)
	for _, e := range r.needed {
		if limit, isLimit := e.limit(); isLimit {
			outcome.Results[e.name], outcome.Text = limit.Value, ledger.Join(outcome.Text, map[string]string{e.name: limit.Text})
			continue
		}
		failure := r.failure(e, measured)
		if noise := outcome.Results[e.name+noiseSuffix]; noise < 0 {
			failure = fmt.Sprintf("%s_se is %v, but a standard deviation cannot be negative", e.name, noise)
		}
		if failure != "" {
			return Outcome{Failure: failure, Text: r.words()}
		}
		outcome.Warnings = append(outcome.Warnings, r.warnings(e)...)
	}
	return r.withMeasured(outcome, measured)
}

// limit returns a last report such as <0.05, unless a unit or an average leaves its meaning in doubt.
// "fail" is not taken for 0, which would often be the best.
func (e *report) limit() (reading.Reading, bool) {
	limit, _ := reading.Parse(unquoted(e.bad))
	return limit, e.spoiled && e.fault == "" && e.unit.name == "" && (e.pattern.Take == "" || e.pattern.Take == "last") && limit.Censored()
}

// soFar returns what has been reported.
func (r *reports) soFar(settled Units) Outcome {
	outcome := Outcome{Text: r.words()}
	outcome.Results, outcome.units = r.numbers(settled)
	return outcome
}

// fallBack reads a result that has no report from a bare number on the last line, or else from a progress bar on standard error.
func (r *reports) fallBack(e *report, measured lode.Results) {
	if _, isMeasured := measured[e.name]; e.line > 0 || e.pattern.Regexp != nil || e.pattern.Stderr || isMeasured {
		return
	}
	_, err := strconv.ParseFloat(string(r.lastLine), 64)
	_, length := wrapped(r.lastLine)
	switch {
	case (err == nil || length > 0 && length == len(r.lastLine)) && slices.Equal(r.claimants(measured), []string{e.name}):
		e.text, e.form = r.lastLine, plainMember
	case e.inBar && (e.pattern.Take == "" || e.pattern.Take == "last"):
		e.text, e.form = e.aside, plainToken
	default:
		return
	}
	e.line = r.lines
	q, ok := e.parse()
	r.take(e, q, ok)
}

// withMeasured adds what lode measured, under the names that the reports leave free, and the units as text.
func (r *reports) withMeasured(outcome Outcome, measured lode.Results) Outcome {
	reported := outcome.Results
	outcome.Results = maps.Clone(reported)
	maps.DeleteFunc(outcome.Results, func(name string, _ float64) bool { return !r.isWanted(name) })
	r.fill(outcome.Results, reported)
	r.fill(outcome.Results, measured)
	maps.DeleteFunc(outcome.units, func(name string, _ unit) bool {
		_, kept := outcome.Results[name]
		_, taken := outcome.Results[name+unitSuffix]
		return !kept || taken || r.params[strings.ToLower(name+unitSuffix)]
	})
	for name, u := range outcome.units {
		if outcome.Text == nil {
			outcome.Text = map[string]string{}
		}
		outcome.Text[name+unitSuffix] = u.name
	}
	if len(outcome.units) == 0 {
		outcome.units = nil
	}
	ledger.DropShadowed(outcome.Results, outcome.Text)
	return outcome
}

// fill adds to some results those that they lack. No two may differ in case alone.
func (r *reports) fill(results, from lode.Results) {
	spellings := map[string]bool{}
	for name := range results {
		spellings[strings.ToLower(name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(from)) {
		_, present := results[name]
		if lower := strings.ToLower(name); !present && (r.isWanted(name) || !spellings[lower] && !r.params[lower]) {
			results[name], spellings[lower] = from[name], true
		}
	}
}

// failure says why a result that the study needs has no value, or one in doubt.
func (r *reports) failure(e *report, measured lode.Results) string {
	_, isMeasured := measured[e.name]
	switch {
	case e.line == 0 && e.pattern.Regexp != nil:
		return fmt.Sprintf("%s was not reported: no line of %s matches its pattern", e.name, e.pattern.stream())
	case e.line == 0 && isMeasured:
		return ""
	case e.line == 0:
		return r.missing(e)
	case e.fault != "":
		return e.fault
	case e.spoiled:
		return e.name + " was reported as " + whyNoNumber(e.bad, r.secrets.excerpt)
	case e.contradicts(e.later):
		return fmt.Sprintf("%[1]s was reported as %[2]v, but later printed as %[3]s in a form that lode does not read; print %[1]s=NUMBER, "+
			"or choose with `results: {%[1]s: {take: last}}` or a pattern", e.name, e.value(), r.secrets.excerpt(string(token(e.later))))
	default:
		return ""
	}
}

// contradicts reports whether text starts with a number that is not the result, however rounded.
func (e *report) contradicts(text []byte) bool {
	q, length := readQuantity(text)
	if length == 0 {
		number, err := strconv.ParseFloat(string(text[:wordEnd(text)]), 64)
		return err == nil && (math.IsNaN(number) || math.IsInf(number, 0))
	}
	number, converts := q.in(e.unit)
	// Half a unit of the last digit of the shorter.
	digits := func(x float64) int { return strings.IndexByte(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), 'e') - 2 }
	lastDigit := math.Floor(math.Log10(max(math.Abs(number), math.Abs(e.value())))) - float64(max(0, min(digits(number), digits(e.value()))))
	return converts && math.Abs(number-e.value()) > 0.5000001*math.Pow(10, lastDigit)
}

// warnings says what may surprise in a result that stands. The words do not depend on the trial, so that they can be shown once.
func (r *reports) warnings(e *report) (warnings []string) {
	if e.varied && !e.inProgress && r.command.Step == "" {
		warnings = append(warnings, fmt.Sprintf("%[1]s was reported several times in one trial, and the last counts. To choose, write `results: {%[1]s: {take: sum}}`, "+
			"or last, mean, median or geomean. If each report is of another input, make the input a parameter with `role: workload`", e.name))
	}
	if e.converted.name != "" {
		warnings = append(warnings, fmt.Sprintf("%s was reported in %s, and is stored in %s, the unit in which it was first reported", e.name, e.converted.name, e.unit.name))
	}
	if e.isSound() && !e.inBar && e.pattern.Take == "" && e.contradicts(e.aside) {
		warnings = append(warnings, fmt.Sprintf("%[1]s was also reported on standard error, with another value. To read that, write `results: {%[1]s: {from: stderr}}`", e.name))
	}
	return warnings
}

// claimants returns the results that a bare number could be: the objectives that lode does
// not measure itself or, with none, the other such results that the study names.
func (r *reports) claimants(measured lode.Results) []string {
	unmeasured := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { _, found := measured[name]; return found })
	}
	if objectives := unmeasured(r.command.Objectives); len(objectives) > 0 {
		return objectives
	}
	return unmeasured(r.command.Required)
}

// missing says what the command printed instead of a result.
func (r *reports) missing(e *report) string {
	const mostListed = 8
	var names []string
	for _, other := range r.all {
		if other.isSound() || other.spoiled && other.wanted {
			names = append(names, other.name)
		}
	}
	if slices.Sort(names); len(names) > mostListed {
		names = append(names[:mostListed], "…")
	}
	var text string
	switch {
	case e.pattern.Stderr:
		return e.name + " was not reported on standard error"
	case len(names) > 0:
		text = fmt.Sprintf("%s was not reported, only %s", e.name, strings.Join(names, ", "))
	case len(r.lastLine) > 0:
		text = fmt.Sprintf("%s was not reported as %s=NUMBER; the last line of output was %s", e.name, e.name, r.secrets.excerpt(string(r.lastLine)))
	default:
		text = e.name + " was not reported: standard output was empty"
	}
	if len(e.aside) > 0 {
		text += fmt.Sprintf("; to read it from standard error, write `results: {%s: {from: stderr}}`", e.name)
	}
	return text
}

// words returns the reports that are text, and each context that is. One that comes from the environment may be a secret, and is left out.
func (r *reports) words() (words map[string]string) {
	for _, e := range r.all {
		isContext := slices.Contains(r.command.Context, e.name)
		if e.line == 0 || !isContext && (e.wanted || e.form.isLoose() || len(words) >= mostWords) {
			continue
		}
		_, isNumber := e.parse()
		_, inherited := os.LookupEnv(e.name)
		_, given := r.command.Env[e.name]
		respelled := func(other string) bool { return strings.EqualFold(other, e.name) }
		if isNumber || inherited || given || strings.HasSuffix(e.name, noiseSuffix) ||
			slices.ContainsFunc(slices.Concat(r.command.Objectives, r.command.Required, slices.Collect(maps.Keys(words))), respelled) {
			continue
		}
		word, ok := wordOf(e.written())
		if ok && r.secrets.hide(word) == word && !r.secrets.startsWithin(e.text, len(e.written())) && (isContext || !r.command.nests(e.name, word)) {
			if words == nil {
				words = map[string]string{}
			}
			words[e.name] = word
		}
	}
	return words
}

// nests reports whether the value of a variable in the command's environment holds the pair, as OPTIONS="user=me key=abc" does.
func (c *Command) nests(name, word string) bool {
	return slices.ContainsFunc(slices.AppendSeq(os.Environ(), maps.Values(c.Env)), func(text string) bool {
		return slices.ContainsFunc(strings.Split(text, name)[1:], func(rest string) bool {
			value := strings.TrimLeft(rest, `=:" `)
			return value != rest && strings.HasPrefix(value, word)
		})
	})
}

// wordOf returns the text of a value, unless it is cut off, unprintable, or meant as a number.
func wordOf(value []byte) (word string, ok bool) {
	word = string(value)
	if bytes.HasPrefix(value, []byte(`"`)) {
		if word = unquoted(value); word == string(value) {
			return "", false
		}
	}
	_, err := strconv.ParseFloat(word, 64)
	return word, err != nil && word != "" && len(value) <= longestValue && utf8.ValidString(word) &&
		!strings.ContainsFunc(word, unicode.IsControl) && !commaNumber().MatchString(word) && !splitNumber().MatchString(word)
}
