package runner

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
)

// results joins the reports to what lode measured, or says why they fail the trial.
func (r *reports) results(measured lode.Results) (results lode.Results, failure string) {
	results = lode.Results{}
	for _, name := range slices.Concat(r.objectives, r.required) {
		value, failure := r.needed(name, measured)
		if failure != "" {
			return nil, failure
		}
		results[name] = value
		if noise, ok := finite(r.texts[name+"_se"]); ok && noise < 0 {
			return nil, fmt.Sprintf("%s_se is %v, but a standard deviation cannot be negative", name, noise)
		} else if ok {
			results[name+"_se"] = noise
		}
	}
	r.fill(results, r.numbers())
	return r.withMeasured(results, measured), ""
}

// numbers returns the last report of each name, where that is a finite number.
func (r *reports) numbers() lode.Results {
	numbers := lode.Results{}
	for name, text := range r.texts {
		if value, ok := finite(text); ok {
			numbers[name] = value
		}
	}
	return numbers
}

// withMeasured returns some reports, and what lode measured under the names that they leave free.
func (r *reports) withMeasured(reported, measured lode.Results) lode.Results {
	results := maps.Clone(reported)
	maps.DeleteFunc(results, func(name string, _ float64) bool { return !r.wanted[name] })
	r.fill(results, reported)
	r.fill(results, measured)
	return results
}

// fill adds to some results those that they lack. No two may differ in case alone.
func (r *reports) fill(results, from lode.Results) {
	spellings := map[string]bool{}
	for name := range results {
		spellings[strings.ToLower(name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(from)) {
		_, present := results[name]
		if lower := strings.ToLower(name); !present && (r.wanted[name] || !spellings[lower] && !r.params[lower]) {
			results[name], spellings[lower] = from[name], true
		}
	}
}

func (r *reports) needed(name string, measured lode.Results) (value float64, failure string) {
	text, reported := r.texts[name]
	if pattern, patterned := r.patterns[name]; patterned && !reported {
		return 0, fmt.Sprintf("%s was not reported: no line of %s matches its pattern", name, pattern.stream())
	}
	if !reported {
		if value, ok := measured[name]; ok {
			return value, ""
		}
		text = string(r.lastLine)
		if _, err := strconv.ParseFloat(text, 64); err != nil || !slices.Equal(r.claimants(measured), []string{name}) {
			return 0, r.missing(name)
		}
	}
	if value, ok := finite(text); ok {
		return value, ""
	}
	if commaNumber().MatchString(text) {
		return 0, fmt.Sprintf("%s was reported as %s; print it with a decimal point and no commas", name, excerpt(text))
	}
	text = strings.Trim(text, `"`)
	if _, ok := finite(text); ok {
		return 0, fmt.Sprintf("%s was reported as the text %s; print the number without quotes", name, excerpt(text))
	}
	return 0, fmt.Sprintf("%s was reported as %s, which is not a finite number", name, excerpt(text))
}

// claimants returns the results that a bare number could be: the objectives that lode does
// not measure itself or, with none, the other such results that the study names.
func (r *reports) claimants(measured lode.Results) []string {
	unmeasured := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { _, found := measured[name]; return found })
	}
	if objectives := unmeasured(r.objectives); len(objectives) > 0 {
		return objectives
	}
	return unmeasured(r.required)
}

// missing says what the command printed instead of an objective.
func (r *reports) missing(objective string) string {
	const mostListed = 8
	names := slices.Sorted(maps.Keys(r.texts))
	if len(names) > mostListed {
		names = append(names[:mostListed], "…")
	}
	switch {
	case len(names) > 0:
		return fmt.Sprintf("%s was not reported, only %s", objective, strings.Join(names, ", "))
	case len(r.lastLine) > 0:
		return fmt.Sprintf("%s was not reported as %s=NUMBER; the last line of output was %s", objective, objective, excerpt(string(r.lastLine)))
	default:
		return objective + " was not reported: standard output was empty"
	}
}

func finite(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && len(text) <= longestValue && !math.IsNaN(value) && !math.IsInf(value, 0)
}

// excerpt quotes the start of a program's output, so that it cannot act on a terminal.
func excerpt(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return strconv.Quote(text)
}
