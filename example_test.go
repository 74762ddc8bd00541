package lode_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"

	"github.com/lode/lode"
)

func ExampleMinimize() {
	space := lode.Space{lode.LogReal("rate", 1e-5, 1), lode.Int("layers", 1, 8)}
	loss := func(_ context.Context, p lode.Params) (float64, error) {
		return math.Pow(math.Log10(p["rate"].Float())+3, 2) + math.Pow(p["layers"].Float()-5, 2), nil
	}
	result, err := lode.Minimize(context.Background(), space, loss, lode.Options{Budget: 25})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rate %.3f, %d layers\n", result.Best.Params["rate"].Float(), result.Best.Params["layers"].Int())
	// Output: rate 0.001, 5 layers
}

// Four experiments at a time, told back in any order.
func ExampleOptimizer() {
	ctx := context.Background()
	space := lode.Space{{Name: "heat", Min: 20, Max: 120, Step: 5}, lode.Categories("solvent", "water", "ethanol", "acetone")}
	optimizer, err := lode.New(space, lode.Options{Objectives: []lode.Objective{{Name: "yield", Maximize: true}}})
	if err != nil {
		log.Fatal(err)
	}
	ceiling := map[string]float64{"water": 60, "ethanol": 90, "acetone": 75}
	for range 5 {
		batch, err := optimizer.AskBatch(ctx, 4)
		if err != nil {
			log.Fatal(err)
		}
		for _, trial := range batch {
			yield := ceiling[trial.Params["solvent"].String()] - math.Pow(trial.Params["heat"].Float()-80, 2)/60
			if err := optimizer.Tell(trial.Number, yield); err != nil {
				log.Fatal(err)
			}
		}
	}
	best, err := optimizer.Best(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best.Params, best.Results)
	// Output: map[heat:80 solvent:ethanol] map[yield:90]
}

// Trials that were saved as JSON, and the belief between them.
func ExampleOptimizer_Predict() {
	const saved = `[
		{"params": {"x": 0}, "results": {"value": 0}}, {"params": {"x": 1}, "results": {"value": 1}},
		{"params": {"x": 2}, "results": {"value": 4}}, {"params": {"x": 3}, "results": {"value": 9}}]`
	var trials []lode.Trial
	if err := json.Unmarshal([]byte(saved), &trials); err != nil {
		log.Fatal(err)
	}
	model := lode.Model{Kernel: "rbf", Noise: new(0.0), Mean: new(0.0), Signal: new(10.0), Lengthscales: map[string]float64{"x": 2}}
	optimizer, err := lode.New(lode.Space{lode.Real("x", 0, 3)}, lode.Options{Model: model})
	if err != nil {
		log.Fatal(err)
	}
	if err := optimizer.Add(trials...); err != nil {
		log.Fatal(err)
	}
	predictions, err := optimizer.Predict(context.Background(), lode.Params{"x": lode.Number(1.5)})
	if err != nil {
		log.Fatal(err)
	}
	estimate := predictions[0].Predicted["value"]
	fmt.Printf("%.1f, between %.1f and %.1f\n", estimate.Mean, estimate.Lower, estimate.Upper)
	// Output: 2.2, between 2.0 and 2.3
}
