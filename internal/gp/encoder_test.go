package gp

import (
	"math"
	"testing"
)

// product derives the product of two coordinates.
type product struct{}

func (product) Width() int                   { return 1 }
func (product) Derive(features, x []float64) { features[0] = x[0] * x[1] }
func (product) AddSlope(gradient, x, weights []float64) {
	gradient[0], gradient[1] = gradient[0]+weights[0]*x[1], gradient[1]+weights[0]*x[0]
}

func TestAnEncoderIsAnotherColumn(t *testing.T) {
	data := sampleData(1, 15, 2, false, 0.05, wavy)
	wide := Data{Y: data.Y, Categorical: make([]bool, 3)}
	for _, x := range data.X {
		wide.X = append(wide.X, []float64{x[0], x[1], x[0] * x[1]})
	}
	post := mustFit(t, data, Config{Families: matern52(), Encoder: product{}}).Members[0]
	want := mustFit(t, wide, Config{Families: matern52()}).Members[0].Probe(CrossCovariances{}).At([]float64{0.3, 0.8, 0.24})
	x, probe, path := []float64{0.3, 0.8}, post.Probe(CrossCovariances{}), post.Shifted(nil, nil)
	bound := func(x []float64) float64 { at := probe.At(x); return at.Mean + at.Variance }
	assertNear(t, "the bound", bound(x), want.Mean+want.Variance, 1e-12)
	ofProbe, ofPath := make([]float64, 2), make([]float64, 2)
	probe.AddGradient(ofProbe, &Marginal{Mean: 1, Variance: 1})
	assertNear(t, "the path", path.At(x, ofPath, new(PathScratch)), want.Mean, 1e-12)
	probe.Block([][]float64{x}, func(_ int, at *Marginal) {
		assertNear(t, "a block's deviation", math.Sqrt(at.Variance), math.Sqrt(want.Variance), 1e-9)
	})
	for k := range x {
		assertNear(t, "the bound's slope", ofProbe[k], slopeByDifferences(bound, x, k), 1e-6)
		assertNear(t, "the path's slope", ofPath[k], slopeByDifferences(func(x []float64) float64 { return path.At(x, nil, new(PathScratch)) }, x, k), 1e-6)
	}
}

func TestATrendCarriesTheMeanBeyondTheData(t *testing.T) {
	data := Data{Categorical: make([]bool, 2)}
	for i := range 8 {
		x := []float64{0.1 * float64(i), 0.5}
		data.X, data.Y = append(data.X, x), append(data.Y, 7+3*x[0]*x[1])
	}
	_, deviation := moments(data.Y)
	model := mustFit(t, data, Config{Families: matern52(), Encoder: product{}, Trend: Linear{Feature: 2, Slope: 3 / deviation, Offset: -1}})
	far, probe := []float64{3, 4}, model.Members[0].Probe(CrossCovariances{})
	assertNear(t, "the mean", model.Warp.Invert(probe.At(far).Mean), 7+3*12, 0.05)
	slope := make([]float64, 2)
	probe.AddGradient(slope, &Marginal{Mean: 1})
	assertNear(t, "its slope", slope[0], slopeByDifferences(func(x []float64) float64 { return probe.At(x).Mean }, far, 0), 1e-5)
}
