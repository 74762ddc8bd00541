// Package digits rounds numbers for people, so that the commands and the report show the same.
// The report's web/elements.js does likewise in the browser.
package digits

import (
	"math"
	"strconv"

	"github.com/lode/lode"
)

// How many significant digits a person is shown.
const (
	Readable = 6 // of a reading or a setting
	Rough    = 3 // of a score, a gain or a hyperparameter
)

// Round returns x to some significant digits, or more if it has more before the point.
func Round(x float64, digits int) string {
	if size := math.Abs(x); size >= 1 && size < 1e15 {
		digits = max(digits, int(math.Log10(size))+1)
	}
	return strconv.FormatFloat(x, 'g', digits, 64)
}

// Of is enough to show two digits of an estimate's uncertainty, within 4 to 12.
func Of(estimate lode.Estimate) int {
	if estimate.SD == 0 || estimate.Mean == 0 {
		return Readable
	}
	return int(min(max(math.Ceil(math.Log10(math.Abs(estimate.Mean)/estimate.SD))+2, 4), 12))
}
