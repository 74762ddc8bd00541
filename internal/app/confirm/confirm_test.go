package confirm

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lode/lode"
)

// Student's sleep data, for which R's t.test(paired = TRUE) gives 1.58, from 0.7001142 to 2.4598858.
func TestGainIsThePairedInterval(t *testing.T) {
	var pairs []pair
	winners := []float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4}
	for i, baseline := range []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2} {
		pairs = append(pairs, pair{lode.Trial{Results: lode.Results{"y": baseline}}, lode.Trial{Results: lode.Results{"y": winners[i]}}})
	}
	got, reversed := gainOf(lode.Objective{Name: "y", Maximize: true}, pairs), gainOf(lode.Objective{Name: "y"}, pairs)
	if math.Abs(got.Mean-1.58)+math.Abs(got.Lower-0.7001142)+math.Abs(got.Upper-2.4598858)+math.Abs(got.Baseline-0.75)+math.Abs(got.Winner-2.33) > 1e-6 {
		t.Errorf("got %+v", got)
	}
	if !got.Proven() || reversed.Proven() || reversed.Upper != -got.Lower {
		t.Errorf("minimised, it is %+v", reversed)
	}
}

// A gain is claimed above the 95% interval's lower end, so in one of 40 comparisons of pure noise.
func TestFalseClaimsHaveTheirStatedRate(t *testing.T) {
	const comparisons = 20_000
	random, claims := rand.New(rand.NewPCG(1, 2)), 0
	noise := func() lode.Trial { return lode.Trial{Results: lode.Results{"y": random.NormFloat64()}} }
	for range comparisons {
		if gainOf(lode.Objective{Name: "y"}, []pair{{noise(), noise()}, {noise(), noise()}, {noise(), noise()}}).Proven() {
			claims++
		}
	}
	if rate := float64(claims) / comparisons; math.Abs(rate-0.025) > 0.004 { // Its standard error is 0.0011.
		t.Errorf("%v of the comparisons claim a gain", rate)
	}
}
