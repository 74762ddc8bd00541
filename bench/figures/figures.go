package main

import (
	"cmp"
	"context"
	"image/color"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"github.com/lode/lode"
)

// drawImprovements shows exact noisy EI beside its approximations, each with a dot where it would measure.
func drawImprovements(ctx context.Context, path string) error {
	above, err := beliefPanel(ctx)
	if err != nil {
		return err
	}
	below := newPanel("score")
	for _, policy := range []struct {
		name      string
		colour    color.Color
		thickness vg.Length
	}{
		{"ei", color.Black, 2.4}, {"ei-best-observed", orange, 1.2}, {"ei-best-mean", vermilion, 1.2},
		{"ei-reinterpolated", green, 1.2}, {"ei-marginalized", blue, 1.2}, {"ei-augmented", purple, 1.2},
	} {
		predictions, err := predict(ctx, policy.name)
		if err != nil {
			return err
		}
		scores := line(curve(predictions, func(p lode.Prediction) float64 { return *p.Score }), policy.colour, policy.thickness)
		highest := slices.MaxFunc(scores.XYs, func(a, b plotter.XY) int { return cmp.Compare(a.Y, b.Y) })
		below.Add(scores, dots(plotter.XYs{highest}, policy.colour, 3.5))
		below.Legend.Add(policy.name, scores)
	}
	below.Y.Min = 0
	return save(path, above, below)
}

// drawOptimum shows the maxima of some draws, and a histogram of where those of many lie.
func drawOptimum(ctx context.Context, path string) error {
	const draws, shown, bins = 10_000, 400, 80
	optimizer, err := example("thompson")
	if err != nil {
		return err
	}
	optima, err := optimizer.SampleOptimum(ctx, draws)
	if err != nil {
		return err
	}
	var maxima plotter.XYs
	histogram := &plotter.Histogram{Width: float64(width) / bins, FillColor: vermilion}
	for i := range bins {
		histogram.Bins = append(histogram.Bins, plotter.HistogramBin{Min: float64(i) * histogram.Width, Max: float64(i+1) * histogram.Width})
	}
	for _, optimum := range optima {
		x := optimum.Params["x"].Float()
		maxima = append(maxima, plotter.XY{X: x, Y: optimum.Drawn["y"]})
		histogram.Bins[min(int(x/histogram.Width), bins-1)].Weight += 1 / (draws * histogram.Width)
	}
	some := dots(maxima[:shown], vermilion, 1.2)
	above, err := beliefPanel(ctx, some)
	if err != nil {
		return err
	}
	above.Legend.Add("maxima of draws", some)
	below := newPanel("probability density")
	below.Add(histogram)
	below.Legend.Add("optimum's location", histogram)
	return save(path, above, below)
}
