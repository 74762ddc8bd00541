// Command figures draws the figures of docs/policies.md, into the folder that it is given.
package main

import (
	"context"
	"log"
	"os"
	"path/filepath"

	"github.com/lode/lode"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: figures FOLDER")
	}
	ctx := context.Background()
	if err := drawImprovements(ctx, filepath.Join(os.Args[1], "noisy-ei.png")); err != nil {
		log.Fatal(err)
	}
	if err := drawOptimum(ctx, filepath.Join(os.Args[1], "optimum.png")); err != nil {
		log.Fatal(err)
	}
}

// The example is a noisy result y to maximise, over x from 0 to width.
const width = 10

// readings has a much-measured hill, a lucky reading on its own, and a stretch with none.
var readings = [][2]float64{
	{0.3, -0.9}, {1.3, 0.5}, {1.7, 1.3}, {2, 0.6}, {2.3, 1.4}, {2.7, 0.7}, {3.8, -0.6}, {4.9, 0.1}, {5.5, 1.7}, {6.2, -0.1}, {9.6, -0.5},
}

func example(policy string) (*lode.Optimizer, error) {
	optimizer, err := lode.New(lode.Space{lode.Real("x", 0, width)}, lode.Options{
		Objectives: []lode.Objective{{Name: "y", Maximize: true}},
		Policy:     lode.Policy{Name: policy},
		Model:      lode.Model{Noise: new(0.6), Signal: new(0.9), Mean: new(0.0), Lengthscales: map[string]float64{"x": 1.1}},
	})
	for _, reading := range readings {
		if err == nil {
			err = optimizer.Add(lode.Trial{Params: lode.Params{"x": lode.Number(reading[0])}, Results: lode.Results{"y": reading[1]}})
		}
	}
	return optimizer, err
}

// along returns evenly spaced points from one end of the example to the other.
func along() (points []lode.Params) {
	const steps = 500
	for i := range steps + 1 {
		points = append(points, lode.Params{"x": lode.Number(width * float64(i) / steps)})
	}
	return points
}

func predict(ctx context.Context, policy string) ([]lode.Prediction, error) {
	optimizer, err := example(policy)
	if err != nil {
		return nil, err
	}
	return optimizer.Predict(ctx, along()...)
}
