package lode

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// twoRivals has noisy results with two hills of nearly one height, upside down unless maximised.
func twoRivals(t *testing.T, options Options) *Optimizer {
	t.Helper()
	sign := map[bool]float64{true: 1, false: -1}[options.Objectives[0].Maximize]
	options.Model = Model{Noise: new(0.5), Signal: new(1.2), Mean: new(0.1 * sign), Lengthscales: map[string]float64{"x": 1.3}}
	o, err := New(Space{Real("x", 0, 10)}, options)
	for _, row := range [][2]float64{{0.809, 0.455}, {2.84, 0.588}, {3.875, -0.487}, {6.199, 0.063}, {7.369, 0.899}, {9.139, 0.555}} {
		if err == nil {
			err = o.Add(Trial{Params: Params{"x": Number(row[0])}, Results: Results{"y": sign * row[1]}})
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// The shares are those of 40,000 joint draws from scikit-learn's posterior.
func TestSampledOptimaFollowTheirDistribution(t *testing.T) {
	const count = 500
	for _, maximize := range []bool{true, false} {
		o := twoRivals(t, Options{Objectives: []Objective{{Name: "y", Maximize: maximize}}})
		draws, err := o.SampleOptimum(t.Context(), count)
		if err != nil {
			t.Fatal(err)
		}
		for cut, want := range map[float64]float64{0.5: 0.122, 2: 0.283, 4: 0.398, 7: 0.482, 8: 0.658, 9.5: 0.861} {
			got := 0.0
			for _, draw := range draws {
				if draw.Params["x"].Float() <= cut {
					got += 1.0 / count
				}
			}
			if math.Abs(got-want) > 1.95/math.Sqrt(count) {
				t.Errorf("%.3f of the optima lie below %v, want %v", got, cut, want)
			}
		}
		mean := 0.0
		for _, draw := range draws {
			mean += o.objective.Sign() * draw.Drawn["y"] / count
		}
		if mean < 0.899 || mean > 0.1+2*1.2 {
			t.Errorf("the mean optimum, %v, is not between the best result and two prior deviations", mean)
		}
	}
}

func TestDrawsAtPointsAreJointAndAgreeWithPredictions(t *testing.T) {
	const count = 4000
	c := policyCases()["mixed"]
	c.options.Model.Warp = "none"
	o, points := c.optimizer(t, Policy{}, 2), make([]Params, 3)
	for j, x := range []float64{0.55, 0.5501, 1.2} {
		points[j] = Params{"x": Number(x), "n": Number(3), "c": Text("b"), "fixed": Number(2)}
	}
	draws, err := o.SampleAt(t.Context(), count, points...)
	if err != nil {
		t.Fatal(err)
	}
	values := make([][]float64, len(points))
	for i, draw := range draws {
		if j := i % len(points); draw.Number == i/len(points) && reflect.DeepEqual(draw.Params, points[j]) {
			values[j] = append(values[j], draw.Drawn["value"])
		}
	}
	predictions, err := o.Predict(t.Context(), points...)
	if err != nil {
		t.Fatal(err)
	}
	for j, prediction := range predictions {
		want := prediction.Predicted["value"]
		if mean, sd := stat.MeanStdDev(values[j], nil); len(values[j]) != count || math.Abs(mean-want.Mean) > 0.07*want.SD || math.Abs(sd/want.SD-1) > 0.07 {
			t.Errorf("%d draws have mean %v and deviation %v, want %+v", len(values[j]), mean, sd, want)
		}
	}
	if correlation := stat.Correlation(values[0], values[1], nil); correlation < 0.999 {
		t.Errorf("draws at neighbouring points have a correlation of %v", correlation)
	}
}

func TestSamplesDependOnNeitherCountNorCores(t *testing.T) {
	for name, c := range policyCases() {
		few, err := c.optimizer(t, Policy{}, 1).SampleOptimum(t.Context(), 2)
		more, other := c.optimizer(t, Policy{}, 2).SampleOptimum(t.Context(), 5)
		if err != nil || other != nil || !reflect.DeepEqual(few, more[:2]) {
			t.Errorf("%s gives %v, %v and then %v, %v", name, few, err, more, other)
		}
	}
}

func TestSamplingRefusals(t *testing.T) {
	o, point := twoRivals(t, Options{Objectives: []Objective{{Name: "y"}}}), Params{"x": Number(1)}
	empty, err := New(Space{Real("x", 0, 1)}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	ctx, errorOf := t.Context(), func(_ []Draw, err error) error { return err }
	for i, c := range []struct{ got, want error }{
		{errorOf(o.SampleOptimum(ctx, 0)), nil},
		{errorOf(o.SampleAt(ctx, 3)), nil},
		{errorOf(o.SampleOptimum(ctx, -1)), ErrInvalid},
		{errorOf(o.SampleAt(ctx, mostDraws+1, point)), ErrInvalid},
		{errorOf(o.SampleAt(ctx, 1, make([]Params, mostDrawnPoints+1)...)), ErrInvalid},
		{errorOf(o.SampleAt(ctx, 1, Params{"z": Number(1)})), ErrInvalid},
		{errorOf(twoRivals(t, Options{Objectives: []Objective{{Name: "y", Match: new(0.2)}}}).SampleOptimum(ctx, 1)), ErrInvalid},
		{errorOf(empty.SampleOptimum(ctx, 1)), ErrNoResults},
		{errorOf(empty.SampleAt(ctx, 1, point)), ErrNoResults},
		{errorOf(o.SampleOptimum(ended, 1)), context.Canceled},
		{errorOf(o.SampleAt(ended, 1, point)), context.Canceled},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d gives %v, want %v", i, c.got, c.want)
		}
	}
}
