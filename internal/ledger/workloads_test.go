package ledger

import (
	"math"
	"testing"

	"github.com/lode/lode/internal/spec"
)

func TestOfManyWorkloadsEnoughGiveAnAverage(t *testing.T) {
	const workloads = 20
	s, err := spec.New(spec.Space{{Name: "x", Max: 9}, {Name: "task", Min: 1, Max: workloads, Step: 1, Role: spec.Workload}}, spec.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var trials []Trial
	run := func(x float64, first, last int) {
		for task := first; task <= last; task++ {
			trials = append(trials, Trial{
				Number: len(trials), State: Complete, Role: Search,
				Params: spec.Params{"x": spec.Number(x), "task": spec.Number(float64(task))}, Results: spec.Results{"value": x * float64(task)},
			})
		}
	}
	if run(4, 1, workloads-1); len(Averaged(s, trials)) != 0 {
		t.Error("there is an average before the size of every workload is known")
	}
	run(4, workloads, workloads)
	run(3, 1, 11)
	run(2, 1, 12) // the smallest, whose own mean is 13
	averaged := Averaged(s, trials)
	if len(averaged) != 2 || averaged[0].Results["value"] != 42 || math.Abs(averaged[1].Results["value"]-21) > 2 {
		t.Errorf("got %+v, want averages of 42 and about 21", averaged)
	}
}
