package ledger

import (
	"maps"
	"slices"
	"strings"

	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

// TakesReadings reports whether a result may be told as a text that [reading.Parse] reads, such as "<0.05" or "pass".
func (r Rules) TakesReadings(name string) bool {
	return (slices.Contains(r.Objectives, name) || slices.Contains(r.Numeric, name)) && name != r.Step && !strings.HasSuffix(name, noiseSuffix)
}

// read gives each text that is a reading its number, and its stored spelling. It changes neither of the maps.
func (r Rules) read(results spec.Results, texts map[string]string) (spec.Results, map[string]string) {
	for name, text := range texts {
		if _, isNumber := results[name]; isNumber || !r.TakesReadings(name) {
			continue
		}
		if parsed, ok := reading.Parse(text); ok {
			results, texts = Join(results, spec.Results{name: parsed.Value}), Join(texts, map[string]string{name: parsed.Text})
		}
	}
	return results, texts
}

// Spelling returns a result's reading as it was told, such as "<0.05", or "" for a plain number.
func Spelling(results spec.Results, texts map[string]string, name string) string {
	r, _ := reading.Of(results, texts, name)
	return r.Text
}

// DropShadowed removes each text that has the name of a number, unless it spells that number's reading.
func DropShadowed(results spec.Results, texts map[string]string) {
	maps.DeleteFunc(texts, func(name, _ string) bool {
		_, isNumber := results[name]
		return isNumber && Spelling(results, texts, name) == ""
	})
}

// keptText returns the texts of a trial that outlast a report which leaves it these results: a spelling goes with its number.
func keptText(t Trial, report Report, results spec.Results) map[string]string {
	kept := maps.Clone(t.Text)
	maps.DeleteFunc(kept, func(name, _ string) bool {
		_, stays := results[name]
		_, replaced := report.Results[name]
		return Spelling(t.Results, t.Text, name) != "" && (replaced || !stays)
	})
	return kept
}

// sameSpellings reports whether a report tells each number that the trial has as the same kind of reading: 5 is not <5.
func sameSpellings(t Trial, report Report) bool {
	for name := range report.Results {
		if _, known := t.Results[name]; known && Spelling(t.Results, t.Text, name) != Spelling(report.Results, report.Text, name) {
			return false
		}
	}
	return true
}

// CheckBinary refuses pass or fail for a result that other trials give as a quantity, where "fail" would silently be 0.
func CheckBinary(report Report, others func() []Trial) error {
	for _, name := range slices.Sorted(maps.Keys(report.Text)) {
		if r, _ := reading.Parse(report.Text[name]); r.Kind != reading.Binary {
			continue
		}
		for _, other := range others() {
			if value := other.Results[name]; value != 0 && value != 1 && other.Number != report.Number {
				return At(report.Number).In(name).Errorf("%q is for a result that passes or fails, and trial %d has %s=%v; give a number, or report the trial as failed",
					report.Text[name], other.Number, name, value)
			}
		}
	}
	return nil
}
