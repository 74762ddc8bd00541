package lode

import (
	"math"

	"github.com/lode/lode/internal/spec"
)

// Value is one parameter's setting: a number, a text or a boolean. Read it with Float, Int, Bool or String;
// IsNumber tells a number from the others. Values can be compared with ==, and are written to JSON as
// what they are. The zero Value is the number 0. See [spec.Value] for each method.
type Value = spec.Value

// Number returns the Value of a number.
func Number(number float64) Value { return spec.Number(number) }

// Text returns the Value of a text.
func Text(text string) Value { return spec.Text(text) }

// Bool returns the Value of a boolean.
func Bool(truth bool) Value { return spec.Bool(truth) }

// Params is a point: a map from each parameter's name to its [Value], in the user's own units.
// Its method Lookup reports a misspelt name, for which indexing gives 0.
type Params = spec.Params

// Results maps a name to the float64 that a trial measured. A result named after the
// objective with "_se" appended is that measurement's own noise standard deviation.
type Results = spec.Results

// Estimate is the model's belief about one result at one point, in the result's own units: the true value's
// Mean and SD, its 95% interval from Lower to Upper, and NoiseSD, the spread of one measurement around it.
// See [spec.Estimate] for each field.
type Estimate = spec.Estimate

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
