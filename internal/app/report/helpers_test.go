package report

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

var (
	square   = lode.Space{lode.Real("x", 0, 1), lode.Real("y", 0, 1)}
	lessLoss = lode.Options{Objectives: []lode.Objective{{Name: "loss"}}}
)

// manyReals returns x, y, p2, p3 and so on.
func manyReals(count int) lode.Space {
	space := slices.Clone(square)
	for k := len(space); k < count; k++ {
		space = append(space, lode.Real(fmt.Sprint("p", k), 0, 1))
	}
	return space
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// measure returns complete trials that fill a space.
func measure(t testing.TB, space lode.Space, count int, results func(lode.Params) lode.Results) (trials []lode.Trial) {
	design := must(lode.New(space, lode.Options{Policy: lode.Policy{Name: "sobol"}}))
	for len(trials) < count {
		trials = append(trials, must(design.AskBatch(t.Context(), min(count-len(trials), 1000)))...)
	}
	for i := range trials {
		trials[i].State, trials[i].Results = lode.Complete, results(trials[i].Params)
	}
	return trials
}

// bowl has its least loss, 0, at x = 0.3 and y = 0.6.
func bowl(p lode.Params) lode.Results {
	x, y := p["x"].Float()-0.3, p["y"].Float()-0.6
	return lode.Results{"loss": 3*x*x + y*y}
}

func pureNoise() func(lode.Params) lode.Results {
	random := rand.New(rand.NewPCG(1, 2))
	return func(lode.Params) lode.Results { return lode.Results{"loss": random.NormFloat64()} }
}

func subjectOf(t testing.TB, definition study.Definition, trials []lode.Trial) Subject {
	return must(SubjectOf(t.Context(), definition.Name, study.FromTrials(definition, trials)))
}

func analyze(t *testing.T, space lode.Space, options lode.Options, trials []lode.Trial) Belief {
	return must(Analyze(t.Context(), subjectOf(t, study.Definition{Space: space, Options: options}, trials)))
}
