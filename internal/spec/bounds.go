package spec

import (
	"fmt"
	"maps"
	"slices"
)

// Bounds say what a result can physically be, such as a yield from 0 to 100. Either may be nil.
type Bounds struct{ Min, Max *float64 }

// Clamp returns the nearest value within the bounds.
func (b Bounds) Clamp(value float64) float64 {
	if b.Min != nil {
		value = max(value, *b.Min)
	}
	if b.Max != nil {
		value = min(value, *b.Max)
	}
	return value
}

// Confine moves what an estimate puts beyond the bounds onto them. Its deviations shrink as its intervals do.
func (b Bounds) Confine(e Estimate) Estimate {
	lower, upper := b.Clamp(e.Lower), b.Clamp(e.Upper)
	if upper-lower < e.Upper-e.Lower {
		e.SD *= (upper - lower) / (e.Upper - e.Lower)
	}
	e.Mean, e.Lower, e.Upper = b.Clamp(e.Mean), lower, upper
	e.MeasurementLower, e.MeasurementUpper = b.Clamp(e.MeasurementLower), b.Clamp(e.MeasurementUpper)
	return e
}

func (o Options) checkBounds() error {
	for _, name := range slices.Sorted(maps.Keys(o.Bounds)) {
		switch b, at := o.Bounds[name], (Place{"results", name}); {
		case b.Min != nil && !isFinite(*b.Min), b.Max != nil && !isFinite(*b.Max):
			return at.Errorf("min and max must be finite numbers; leave out one that does not apply")
		case b.Min != nil && b.Max != nil && *b.Min >= *b.Max:
			return at.Errorf("min must be below max, but they are %v and %v", *b.Min, *b.Max)
		}
	}
	return nil
}

// Impossible says, for a person, which of some results lie outside their bounds.
func (o Options) Impossible(results Results) (faults []string) {
	for name, b := range o.Bounds {
		switch value, measured := results[name]; {
		case !measured:
		case value < b.Clamp(value):
			faults = append(faults, fmt.Sprintf("%s is %v, below its min of %v", name, Number(value), Number(*b.Min)))
		case value > b.Clamp(value):
			faults = append(faults, fmt.Sprintf("%s is %v, above its max of %v", name, Number(value), Number(*b.Max)))
		}
	}
	slices.Sort(faults)
	return faults
}
