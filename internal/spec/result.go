package spec

import "strings"

// Results holds what a trial measured, by name. A result named after the
// objective with "_se" appended is that measurement's own noise standard deviation.
type Results map[string]float64

// Estimate is the model's belief about one result at one point, in the result's own units.
type Estimate struct {
	Mean float64 `json:"mean"`
	// SD is the uncertainty about the true value. More trials shrink it.
	SD float64 `json:"sd"`
	// NoiseSD is the spread of one measurement around the true value.
	NoiseSD float64 `json:"noise_sd"`
	// Lower and Upper are the true value's 95% interval.
	Lower float64 `json:"lower"`
	Upper float64 `json:"upper"`
	// MeasurementLower and MeasurementUpper are the 95% interval of one new measurement.
	MeasurementLower float64 `json:"measurement_lower"`
	MeasurementUpper float64 `json:"measurement_upper"`
}

// IsReserved reports a name that no result may have: that of a placeholder, or of a column that lode adds.
func IsReserved(name string) bool {
	lower := strings.ToLower(name)
	return lower == "trial" || lower == "slot" || strings.HasPrefix(lower, "lode_")
}
