// Package reading reads results that are not plain numbers: those at the limit of an instrument, such as <0.05
// or n.d., and pass or fail. A trial holds such a reading twice under one name: its Value among the results, and
// its Text among the texts.
package reading

import (
	"math"
	"strconv"
	"strings"
)

// Kind says what a reading tells of the true value.
type Kind int

// The kinds. Below, Above and Undetected are censored.
const (
	Exact Kind = iota
	Below
	Above
	// Undetected is below a limit that nobody stated. Its Value is 0.
	Undetected
	// Binary is 1 for a pass and 0 for a fail.
	Binary
)

// Reading is one measurement of one result.
type Reading struct {
	Kind Kind
	// Value is the number, or the limit.
	Value float64
	// Text is the one spelling under which it is stored, and is empty for a plain number.
	Text string
}

// Forms lists the readings for a message.
const Forms = "a limit such as <0.05 or n.d., pass or fail"

// signs has the longer of two that start alike first.
var signs = []struct {
	typed, stored string
	kind          Kind
}{
	{"<=", "<=", Below}, {"=<", "<=", Below}, {"≤", "<=", Below}, {"⩽", "<=", Below}, {"≦", "<=", Below}, {"<", "<", Below}, {"＜", "<", Below},
	{">=", ">=", Above}, {"=>", ">=", Above}, {"≥", ">=", Above}, {"⩾", ">=", Above}, {"≧", ">=", Above}, {">", ">", Above}, {"＞", ">", Above},
}

// word reads a text by its letters and signs alone. "failed" is none: that is said of a trial.
func word(text string) (Reading, bool) {
	switch key := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(text, ".", "")), "")); key {
	case "nd", "n/d", "notdetected", "nonedetected", "undetected", "bdl", "<lod", "<dl", "<mdl":
		return Reading{Undetected, 0, "n.d."}, true
	case "trace", "traces", "tr", "<loq", "<lloq", "blq", "bql":
		return Reading{Undetected, 0, "trace"}, true
	case "pass", "passed":
		return Reading{Binary, 1, "pass"}, true
	case "yes", "true":
		return Reading{Binary, 1, key}, true
	case "fail", "no", "false":
		return Reading{Binary, 0, key}, true
	default:
		return Reading{}, false
	}
}

// Parse reads a text that is no plain number. A limit has a decimal point, and may end in %.
func Parse(text string) (Reading, bool) {
	return ParseWith(text, func(limit string) (float64, bool) {
		value, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(limit, "%")), 64)
		return value, err == nil
	})
}

// ParseWith is [Parse] where numbers have another notation, as in a table with decimal commas.
func ParseWith(text string, number func(limit string) (float64, bool)) (Reading, bool) {
	text = strings.TrimSpace(text)
	for _, sign := range signs {
		if rest, found := strings.CutPrefix(text, sign.typed); found {
			if limit, ok := number(strings.TrimSpace(rest)); ok && !math.IsNaN(limit) && !math.IsInf(limit, 0) {
				return Reading{sign.kind, limit, sign.stored + spell(limit)}, true
			}
			break
		}
	}
	return word(text)
}

// spell writes the fewest digits that read back exactly. It avoids 1.234, whose point a table may take to set off thousands.
func spell(limit float64) string {
	if size := math.Abs(limit); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(limit, 'e', -1, 64)
	}
	text := strconv.FormatFloat(limit, 'f', -1, 64)
	if _, fraction, _ := strings.Cut(text, "."); len(fraction) == 3 && math.Abs(limit) >= 1 {
		text += "0"
	}
	return text
}

// Of returns a trial's reading of a result, and whether it has one.
func Of(results map[string]float64, texts map[string]string, name string) (Reading, bool) {
	value, measured := results[name]
	if text, spelled := texts[name]; spelled && measured {
		if r, ok := Parse(text); ok && r.Value == value {
			return r, true
		}
	}
	return Reading{Value: value}, measured
}

// Censored reports whether the reading only bounds the value.
func (r Reading) Censored() bool { return r.Kind == Below || r.Kind == Above || r.Kind == Undetected }

// Within reports whether the reading proves that the value lies from low to high, either of which may be infinite.
// What is below a positive limit is taken to be an amount, which is no less than 0.
func (r Reading) Within(low, high float64) bool {
	switch strict := !strings.Contains(r.Text, "="); {
	case r.Kind == Below && strict:
		r.Value = math.Nextafter(r.Value, math.Inf(-1))
	case r.Kind == Above && strict:
		r.Value = math.Nextafter(r.Value, math.Inf(1))
	}
	switch r.Kind {
	case Below:
		return r.Value <= high && (math.IsInf(low, -1) || low <= 0 && r.Value > 0)
	case Above:
		return r.Value >= low && math.IsInf(high, 1)
	default:
		return low <= r.Value && r.Value <= high
	}
}
