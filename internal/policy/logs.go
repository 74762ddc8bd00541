package policy

import (
	"math"
	"slices"

	"github.com/lode/lode/internal/linalg"
)

// logAdd returns log(exp(x) + exp(y)).
func logAdd(x, y float64) float64 {
	if x < y {
		x, y = y, x
	}
	if math.IsInf(y, -1) {
		return x
	}
	return x + math.Log1p(math.Exp(y-x))
}

// logMean returns the logarithm of the mean of exp(terms), and replaces each
// term with its share of the sum, which is the derivative with respect to it.
func logMean(terms []float64) float64 {
	largest, sum := slices.Max(terms), 0.0
	if math.IsInf(largest, -1) {
		clear(terms)
		return largest
	}
	for j := range terms {
		terms[j] = max(terms[j]-largest, -1000)
	}
	linalg.Exp(terms, terms)
	for _, term := range terms {
		sum += term
	}
	linalg.Scale(terms, 1/sum, terms)
	return largest + math.Log(sum/float64(len(terms)))
}
