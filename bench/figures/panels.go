package main

import (
	"bytes"
	"context"
	"image/color"
	"os"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/lode/lode"
)

// Okabe and Ito's colours, which stay distinct to the colour-blind, and a pale one for bands.
var (
	blue      = color.RGBA{0, 114, 178, 255}
	orange    = color.RGBA{230, 159, 0, 255}
	green     = color.RGBA{0, 158, 115, 255}
	vermilion = color.RGBA{213, 94, 0, 255}
	purple    = color.RGBA{204, 121, 167, 255}
	pale      = color.RGBA{214, 230, 242, 255}
)

func newPanel(label string) *plot.Plot {
	panel := plot.New()
	panel.Y.Label.Text, panel.X.Min, panel.X.Max, panel.Legend.Top = label, 0, width, true
	panel.Legend.Padding = 4
	return panel
}

func line(points plotter.XYs, colour color.Color, thickness vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: thickness}}
}

func dots(points plotter.XYs, colour color.Color, radius vg.Length) *plotter.Scatter {
	return &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: draw.CircleGlyph{}}}
}

func curve(predictions []lode.Prediction, height func(lode.Prediction) float64) (points plotter.XYs) {
	for _, prediction := range predictions {
		points = append(points, plotter.XY{X: prediction.Params["x"].Float(), Y: height(prediction)})
	}
	return points
}

// beliefPanel shows the readings, the posterior mean and its 95% interval, with any layers under the first two.
func beliefPanel(ctx context.Context, layers ...plot.Plotter) (*plot.Plot, error) {
	predictions, err := predict(ctx, "mean")
	if err != nil {
		return nil, err
	}
	lower := curve(predictions, func(p lode.Prediction) float64 { return p.Predicted["y"].Lower })
	upper := curve(predictions, func(p lode.Prediction) float64 { return p.Predicted["y"].Upper })
	slices.Reverse(upper)
	band := &plotter.Polygon{XYs: []plotter.XYs{slices.Concat(lower, upper)}, Color: pale}
	mean := line(curve(predictions, func(p lode.Prediction) float64 { return p.Predicted["y"].Mean }), blue, 1.5)
	measured := dots(nil, color.Black, 2.5)
	for _, reading := range readings {
		measured.XYs = append(measured.XYs, plotter.XY{X: reading[0], Y: reading[1]})
	}
	panel := newPanel("y")
	panel.Add(slices.Concat([]plot.Plotter{band}, layers, []plot.Plotter{mean, measured})...)
	panel.Legend.Add("readings", measured)
	panel.Legend.Add("posterior mean", mean)
	panel.Legend.Add("95% interval", band)
	return panel, nil
}

// save writes one panel above the other as a PNG file, with their legends in a margin on the right.
func save(path string, above, below *plot.Plot) error {
	const margin = 1.7 * vg.Inch
	image := vgimg.NewWith(vgimg.UseWH(8.5*vg.Inch, 5.5*vg.Inch), vgimg.UseDPI(120))
	below.X.Label.Text = "x"
	panels := [][]*plot.Plot{{above}, {below}}
	tiles := draw.Tiles{Rows: 2, Cols: 1, PadY: 8, PadTop: 8, PadBottom: 4, PadLeft: 6, PadRight: margin}
	for i, row := range plot.Align(panels, tiles, draw.New(image)) {
		panels[i][0].Legend.XOffs = margin - 8
		panels[i][0].Draw(row[0])
	}
	var encoded bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&encoded); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o644)
}
