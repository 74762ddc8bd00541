package normal

import (
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// bothSides has points on both sides of the change of method, and far into the tail.
var bothSides = []float64{-300, -40, -12, -5, -4.000001, -4, -3.999999, -2.5, -0.3, 0, 1, 3}

func wantRelative(t *testing.T, name string, z, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s(%v) = %.17g, want %.17g", name, z, got, want)
	}
}

func TestDensityAndDistributionMatchGonum(t *testing.T) {
	for z := -30.0; z <= 8; z += 0.37 {
		wantRelative(t, "PDF", z, PDF(z), distuv.UnitNormal.Prob(z), 1e-12)
		wantRelative(t, "LogPDF", z, LogPDF(z), distuv.UnitNormal.LogProb(z), 1e-14)
		wantRelative(t, "CDF", z, CDF(z), distuv.UnitNormal.CDF(z), 1e-12)
	}
}

// The figures come from arithmetic with 450 digits.
func TestLogHingeInTheTail(t *testing.T) {
	for z, want := range map[float64]float64{-5: -16.74430116266099, -40: -808.29856835662} {
		got, _, _ := LogHinge(z)
		wantRelative(t, "log h", z, got, want, 1e-15)
	}
}

// With m(k) = ∫ uᵏ exp(zu - u²/2) du over u > 0, which cancels nowhere, Φ = φ m(0) and h = φ m(1).
func TestAgainstQuadrature(t *testing.T) {
	for _, z := range bothSides {
		var m [3]float64
		for k := range m {
			integrand := func(u float64) float64 { return math.Pow(u, float64(k)) * math.Exp(z*u-u*u/2) }
			m[k] = quad.Fixed(integrand, 0, z+math.Sqrt(z*z+100), 100, quad.Legendre{}, 0)
		}
		logCDF, r, v := LogCDF(z)
		wantRelative(t, "log Φ", z, logCDF, LogPDF(z)+math.Log(m[0]), 1e-11)
		wantRelative(t, "φ/Φ", z, r, 1/m[0], 1e-12)
		wantRelative(t, "lost variance", z, v, 1-(m[2]/m[0]-m[1]*m[1]/(m[0]*m[0])), 1e-11)
		logH, cdfRatio, pdfRatio := LogHinge(z)
		wantRelative(t, "log h", z, logH, LogPDF(z)+math.Log(m[1]), 1e-12)
		wantRelative(t, "Φ/h", z, cdfRatio, m[0]/m[1], 1e-12)
		wantRelative(t, "φ/h", z, pdfRatio, 1/m[1], 1e-12)
	}
}

func TestRatiosAreDerivatives(t *testing.T) {
	central := &fd.Settings{Formula: fd.Central, Step: 1e-4}
	for _, z := range bothSides {
		_, r, v := LogCDF(z)
		_, cdfRatio, _ := LogHinge(z)
		wantRelative(t, "(log Φ)'", z, r, fd.Derivative(func(z float64) float64 { y, _, _ := LogCDF(z); return y }, z, central), 1e-6)
		wantRelative(t, "-r'", z, v, -fd.Derivative(func(z float64) float64 { _, y, _ := LogCDF(z); return y }, z, central), 1e-6)
		wantRelative(t, "(log h)'", z, cdfRatio, fd.Derivative(func(z float64) float64 { y, _, _ := LogHinge(z); return y }, z, central), 1e-6)
	}
}

// The fewest terms are used just past each t at which their number drops.
func TestContinuedFractionReachesRoundingError(t *testing.T) {
	places := []float64{4, 1e3, 1e8, 1e150}
	for drop := 1.0; drop <= 34; drop++ {
		places = append(places, 136/drop*(1+1e-12))
	}
	for _, at := range places {
		exact := new(big.Float).SetPrec(128)
		for j := 200.0; j >= 1; j-- {
			exact.Quo(big.NewFloat(j), exact.Add(exact, big.NewFloat(at)))
		}
		want, _ := exact.Float64()
		wantRelative(t, "tail", at, tail(at), want, 2*0x1p-52)
	}
}

func TestExtremesStayFinite(t *testing.T) {
	for _, z := range []float64{-1e150, -1e10, 40, 1e150} {
		logCDF, r, v := LogCDF(z)
		logH, cdfRatio, pdfRatio := LogHinge(z)
		if sum := logCDF + r + v + logH + cdfRatio + pdfRatio; math.IsNaN(sum) || math.IsInf(sum, 0) || v < 0 || v > 1 {
			t.Errorf("at %v: %v %v %v and %v %v %v", z, logCDF, r, v, logH, cdfRatio, pdfRatio)
		}
	}
}
