package main

import (
	"bytes"
	"image/color"
	"math"
	"os"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// savePlot writes a PNG file with a panel for each problem.
func savePlot(path string, outcomes []outcome) error {
	const mostColumns, width, height = 5, 6.5 * vg.Centimeter, 5.5 * vg.Centimeter
	tiles := draw.Tiles{Cols: min(mostColumns, len(outcomes)), Rows: (len(outcomes) + mostColumns - 1) / mostColumns, PadX: 8, PadY: 8, PadTop: 4, PadRight: 8}
	image := vgimg.New(width*vg.Length(tiles.Cols), height*vg.Length(tiles.Rows))
	for i, o := range outcomes {
		panel, err := o.panel(i == 0)
		if err != nil {
			return err
		}
		panel.Draw(tiles.At(draw.New(image), i%mostColumns, i/mostColumns))
	}
	var file bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&file); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

// panel shows the median, over seeds, of the least regret so far, as a share of that of random search at its end.
func (o outcome) panel(withLegend bool) (*plot.Plot, error) {
	const lowest = 1e-3 // a finite problem reaches 0
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Legend.Left = o.problem.Name, "trials", true
	var ticks plot.ConstantTicks
	for trials := 0; trials <= o.problem.Budget; trials += 10 * (1 + o.problem.Budget/60) {
		ticks = append(ticks, plot.Tick{Value: float64(trials), Label: strconv.Itoa(trials)})
	}
	p.X.Tick.Marker = ticks
	unit := medianAfter(o.random, o.problem.Budget)
	for _, series := range []struct {
		name  string
		runs  []run
		style draw.LineStyle
	}{
		{"random", o.random, draw.LineStyle{Color: color.Gray{Y: 110}, Width: 1, Dashes: []vg.Length{3, 2}}},
		{"lode", o.ours, draw.LineStyle{Color: color.RGBA{G: 90, B: 181, A: 255}, Width: 1.5}},
	} {
		points := make(plotter.XYs, o.problem.Budget)
		for i := range points {
			points[i] = plotter.XY{X: float64(i + 1), Y: math.Max(medianAfter(series.runs, i+1)/unit, lowest)}
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, err
		}
		line.LineStyle = series.style
		if p.Add(line); withLegend {
			p.Legend.Add(series.name, line)
		}
	}
	p.X.Min, p.Y.Min, p.Y.Max = 0, lowest, 100
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	return p, nil
}

func medianAfter(runs []run, trials int) float64 {
	values := make([]float64, len(runs))
	for i, r := range runs {
		values[i] = r.curve[trials-1]
	}
	return median(values)
}
