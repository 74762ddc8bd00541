//go:build unix

package bench

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lode/lode"
)

// cpu returns the CPU time that the work takes, on all cores.
func cpu(b *testing.B, work func()) time.Duration {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	before := used()
	work()
	return used() - before
}

// job is a study and its trials, from which to start cold.
type job struct {
	space   lode.Space
	options lode.Options
	trials  []lode.Trial
}

// newJob has that many random trials of a wavy bowl, read with a little noise.
func newJob(b *testing.B, space lode.Space, constraints []string, trials int, rng *rand.Rand) job {
	j := job{space: space, options: lode.Options{Constraints: constraints, Seed: rng.Int64(), Policy: lode.Policy{Name: "random"}}}
	random := j.open(b)
	for range trials {
		trial, err := random.Ask(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		value := 0.02 * rng.NormFloat64()
		for k, p := range space {
			u := trial.Params[p.Name].Float() / p.Max
			value += math.Pow(u-0.2-0.1*float64(k%5), 2) + 0.1*math.Sin(7*u)
		}
		j.trials = append(j.trials, lode.Trial{Params: trial.Params, Results: lode.Results{"value": value}})
	}
	j.options.Policy = lode.Policy{}
	return j
}

func (j job) open(b *testing.B) *lode.Optimizer {
	optimizer, err := lode.New(j.space, j.options)
	if err == nil {
		err = optimizer.Add(j.trials...)
	}
	if err != nil {
		b.Fatal(err)
	}
	return optimizer
}

func (j job) asks(b *testing.B, count int) func() {
	return func() {
		if _, err := j.open(b).AskBatch(b.Context(), count); err != nil {
			b.Fatal(err)
		}
	}
}

func reals(count int) (space lode.Space) {
	for k := range count {
		space = append(space, lode.Real(fmt.Sprint("x", k), 0, 1))
	}
	return space
}

// cliff returns a piece of work that could be slow at a size, and a plain one to hold it against.
type cliff func(b *testing.B, size int, rng *rand.Rand) (hard, plain func())

func fixedSum(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	var space lode.Space
	var names []string
	for k := range size {
		space, names = append(space, lode.Int(fmt.Sprint("x", k), 0, 20)), append(names, fmt.Sprint("x", k))
	}
	summed := newJob(b, space, []string{fmt.Sprint(strings.Join(names, " + "), " == ", 5*size)}, 50, rng)
	free := summed
	free.options.Constraints = nil
	return summed.asks(b, 1), free.asks(b, 1)
}

func pendingRows(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	all := newJob(b, reals(6), nil, 50+size, rng)
	complete, pending := all, all
	complete.trials, pending.trials = all.trials[:size], all.trials[:50:50]
	for _, trial := range all.trials[50:] {
		pending.trials = append(pending.trials, lode.Trial{Params: trial.Params, State: lode.Pending})
	}
	return pending.asks(b, 1), complete.asks(b, 1)
}

// contradiction bounds random weighted sums near their values at the centre. The last asks the opposite of three others together.
func contradiction(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	space, total := reals(size), make([]int, size)
	sum := func(weights []int) (text string, centre float64) {
		for k, weight := range weights {
			text, centre = fmt.Sprint(text, " + ", weight, "*x", k), centre+float64(weight)/2
		}
		return "0" + text, centre
	}
	var constraints []string
	for i := range size - 1 {
		weights := make([]int, size)
		for k := range weights {
			if weights[k] = rng.IntN(9) - 4; i < 3 {
				total[k] += weights[k]
			}
		}
		text, centre := sum(weights)
		constraints = append(constraints, fmt.Sprint(text, " <= ", centre+1))
	}
	text, centre := sum(total)
	feasible := job{space: space, options: lode.Options{Constraints: append(constraints[:size-1:size-1], fmt.Sprint(text, " >= ", centre-1))}}
	return func() {
		if _, err := lode.New(space, lode.Options{Constraints: append(constraints, fmt.Sprint(text, " >= ", centre+3.5))}); !errors.Is(err, lode.ErrInvalid) {
			b.Fatal("not refused: ", err)
		}
	}, feasible.asks(b, 1)
}

func predictions(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	j := newJob(b, reals(6), nil, size, rng)
	var points []lode.Params
	for _, trial := range newJob(b, j.space, nil, size/4, rng).trials {
		points = append(points, trial.Params)
	}
	return func() {
		if _, err := j.open(b).Predict(b.Context(), points...); err != nil {
			b.Fatal(err)
		}
	}, j.asks(b, 1)
}

func measuredConstraints(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	free := newJob(b, reals(6), nil, size, rng)
	limited := free
	for c := range 10 {
		name, first, second := fmt.Sprint("c", c), fmt.Sprint("x", c%6), fmt.Sprint("x", (c+1+c/6)%6)
		limited.options.Constraints = append(limited.options.Constraints, name+" <= 1.6")
		for _, trial := range free.trials {
			trial.Results[name] = trial.Params[first].Float() + math.Sin(3*trial.Params[second].Float()) + 0.02*rng.NormFloat64()
		}
	}
	return limited.asks(b, 1), free.asks(b, 1)
}

func largeBatch(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	j := newJob(b, reals(6), nil, 50, rng)
	return j.asks(b, size), j.asks(b, size/4)
}

func stepInResults(b *testing.B, size int, rng *rand.Rand) (hard, plain func()) {
	more := newJob(b, reals(6), nil, size+10, rng)
	fewer := more
	fewer.trials = more.trials[:size-10]
	return fewer.asks(b, 1), more.asks(b, 1)
}

// BenchmarkCliff reports the CPU time of a hard study over that of a plain one, as "ratio", beside the most that it should be.
// Each round has new data, so give it a count, such as -benchtime 3x.
func BenchmarkCliff(b *testing.B) {
	for _, c := range []struct {
		name string
		size int
		most float64
		make cliff
	}{
		{"fixed-sum", 30, 5, fixedSum},
		{"pending", 2000, 3, pendingRows},
		{"contradiction", 25, 1, contradiction},
		{"predict", 2000, 1.5, predictions},
		{"constraints", 2000, 10, measuredConstraints},
		{"batch", 400, 5, largeBatch},
		{"step", 2000, 1.3, stepInResults},
	} {
		for _, size := range []int{c.size, 2 * c.size} {
			b.Run(fmt.Sprint(c.name, "/", size), func(b *testing.B) {
				var hardTime, plainTime time.Duration
				for rng := rand.New(rand.NewPCG(1, 1)); b.Loop(); {
					hard, plain := c.make(b, size, rng)
					plainTime, hardTime = plainTime+cpu(b, plain), hardTime+cpu(b, hard)
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(hardTime.Seconds()/float64(b.N), "cpu-s")
				b.ReportMetric(float64(hardTime)/float64(plainTime), "ratio")
				b.ReportMetric(c.most, "most")
			})
		}
	}
}
