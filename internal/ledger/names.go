package ledger

import (
	"maps"
	"slices"
	"strings"

	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

const (
	noiseSuffix = "_se"
	// LongestText is in bytes. It has room for any path, and fits a spreadsheet's cell.
	LongestText = 4096
)

// CheckNames refuses a report that could not be written to a table and read back: one with a name that is reserved, or is
// a parameter's, or differs from another in letter case alone.
func (r Rules) CheckNames(parameters []string, report Report) error {
	at, spellings := At(report.Number), map[string]string{}
	for _, objective := range r.Objectives {
		noise := objective + noiseSuffix
		spellings[strings.ToLower(objective)], spellings[strings.ToLower(noise)] = objective, noise
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(report.Results)), slices.Sorted(maps.Keys(report.Text))) {
		lower := strings.ToLower(name)
		other, taken := spellings[lower]
		switch {
		case taken && other != name:
			return at.Errorf("the result %q differs from %q in letter case alone", name, other)
		case strings.HasSuffix(name, noiseSuffix) && report.Results[name] < 0:
			return at.Errorf("%s is %v, but a standard deviation cannot be negative", name, report.Results[name])
		case spec.IsReserved(name):
			return at.Errorf("the name %q is reserved", name)
		case r.isContext(name):
		case slices.ContainsFunc(parameters, func(parameter string) bool { return strings.EqualFold(parameter, name) }):
			return at.Errorf("%q is a parameter, not a result; if other settings were used, cancel the trial and import them", name)
		}
		spellings[lower] = name
	}
	return nil
}

func (r Rules) isContext(name string) bool {
	_, found := r.Context[name]
	return found
}

// IsNumeric reports whether a result must be a number, and cannot be text.
func (r Rules) IsNumeric(name string) bool {
	return slices.Contains(r.Objectives, name) || slices.Contains(r.Numeric, name) || r.Context[name] || name == r.Step || strings.HasSuffix(name, noiseSuffix)
}

func (r Rules) checkText(at spec.Place, report Report) error {
	for _, name := range slices.Sorted(maps.Keys(report.Text)) {
		switch _, twice := report.Results[name]; {
		case strings.TrimSpace(name) == "":
			return at.Errorf("a result's name cannot be empty")
		case Spelling(report.Results, report.Text, name) != "":
		case r.TakesReadings(name) && !twice:
			return at.In(name).Errorf("must be a number, not %q; it may also be %s", report.Text[name], reading.Forms)
		case r.IsNumeric(name):
			return at.In(name).Errorf("must be a number, not %q", report.Text[name])
		case twice:
			return at.In(name).Errorf("is given both as a number and as text")
		case len(report.Text[name]) > LongestText:
			return at.In(name).Errorf("is longer than the limit of %d bytes for a text", LongestText)
		}
	}
	return nil
}
