package report

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/inspect"
)

func TestViewsMatchAKnownFunction(t *testing.T) {
	belief := analyze(t, square, lessLoss, measure(t, square, 40, bowl))
	best := lode.Params{"x": *belief.Best.Params[0], "y": *belief.Best.Params[1]}
	for _, along := range belief.Slices {
		for _, point := range along.Points {
			if want := bowl(with(best, square[along.Parameter].Name, point.Value))["loss"]; math.Abs(point.Predicted[0].Mean-want) > 0.1 || point.Score == nil {
				t.Errorf("slice %d at %v: %+v with score %v, want %v", along.Parameter, point.Value, point.Predicted[0], point.Score, want)
			}
		}
	}
	over := belief.Contours[0]
	for k, share := range over.Surfaces[0].Shares {
		across, surface := len(over.Grids[0]), over.Surfaces[0]
		point := lode.Params{square[over.Parameters[0]].Name: over.Grids[0][k%across], square[over.Parameters[1]].Name: over.Grids[1][k/across]}
		if got, want := surface.Low+float64(share)*(surface.High-surface.Low), bowl(point)["loss"]; math.Abs(got-want) > 0.2 {
			t.Fatalf("contour at %v: %v, want %v", point, got, want)
		}
	}
	near := 0
	for _, optimum := range belief.Optima {
		if math.Hypot(optimum[0].Float()-0.3, optimum[1].Float()-0.6) < 0.1 {
			near++
		}
	}
	if len(belief.Slices) != 2 || near < 150 || len(belief.Checks) != 40 || belief.Trust.Verdict != "Yes." {
		t.Errorf("%d slices, %d draws near the optimum, %d checks, %+v", len(belief.Slices), near, len(belief.Checks), belief.Trust)
	}
}

// Two uniform numbers lie 1/3 apart on average.
func TestEffectsOfAPlane(t *testing.T) {
	space := append(lode.Space{lode.Real("idle", 0, 1), lode.Real("fixed", 2, 2)}, square...)
	belief := analyze(t, space, lessLoss, measure(t, space, 30, func(p lode.Params) lode.Results {
		return lode.Results{"loss": 3*p["x"].Float() + 9*p["y"].Float()}
	}))
	want := []effect{{3, []float64{3}, []bool{false}}, {2, []float64{1}, []bool{false}}, {0, []float64{0}, []bool{true}}}
	if !slices.EqualFunc(belief.Effects, want, func(a, b effect) bool {
		return a.Parameter == b.Parameter && slices.Equal(a.Idle, b.Idle) && math.Abs(a.Change[0]-b.Change[0]) < 0.05+0.1*b.Change[0]
	}) {
		t.Errorf("effects %v, want %v", belief.Effects, want)
	}
}

func TestPredictedGain(t *testing.T) {
	definition := study.Definition{Space: square, Options: lessLoss, Baseline: lode.Params{"x": lode.Number(0.8), "y": lode.Number(0.6)}}
	belief := must(Analyze(t.Context(), subjectOf(t, definition, measure(t, square, 30, bowl))))
	if want := 0.75 - *belief.Best.Results[0]; belief.Gain.Measured || math.Abs(belief.Gain.Mean-want) > 0.05 || belief.Gain.Lower >= belief.Gain.Upper {
		t.Errorf("gain %+v, want %v", belief.Gain, want)
	}
}

func TestVerdicts(t *testing.T) {
	optimum := lode.Params{"x": lode.Number(0.3), "y": lode.Number(0.6)}
	farOff := slices.DeleteFunc(measure(t, square, 40, bowl), func(trial lode.Trial) bool { return trial.Results["loss"] < 0.15 })
	few := lode.Space{lode.Levels("x", 0.2, 0.5), lode.Levels("y", 0, 1)}
	for name, c := range map[string]struct {
		space         lode.Space
		trials        []lode.Trial
		advice, trust string
	}{
		"one trial":     {square, measure(t, square, 1, bowl), "Yes.", "Too early"},
		"pure noise":    {square, measure(t, square, 40, pureNoise()), "Yes.", "No:"},
		"optimum found": {square, append(measure(t, square, 40, bowl), lode.Trial{State: lode.Complete, Params: optimum, Results: bowl(optimum)}), "Only for a small gain.", "Yes."},
		"optimum open":  {square, farOff, "Yes.", "Yes."},
		"exhausted":     {few, measure(t, few, 4, bowl), "No.", "Too early"},
	} {
		if belief := analyze(t, c.space, lessLoss, c.trials); belief.Advice.Verdict != c.advice || !strings.HasPrefix(belief.Trust.Verdict, c.trust) {
			t.Errorf("%s: %+v and %+v", name, belief.Advice, belief.Trust)
		}
	}
	if got := judgeModel(lode.FitCheck{Result: "loss", Skill: new(0.9), Verdict: lode.Trend}, 12, 20); !strings.Contains(got.Verdict, "too sure") {
		t.Errorf("narrow intervals: %+v", got)
	}
}

func TestFeasibility(t *testing.T) {
	trials := measure(t, square, 24, func(p lode.Params) lode.Results {
		return lode.Results{"loss": -p["x"].Float(), "memory": 10 + 10*p["x"].Float()}
	})
	options := lessLoss
	options.Constraints = []string{"memory <= 15"}
	belief := analyze(t, square, options, slices.Clone(trials))
	for _, trial := range trials {
		if memory := trial.Results["memory"]; math.Abs(memory-15) > 0.2 && (memory < 15) != (belief.Feasible[trial.Number] > 0.5) {
			t.Errorf("memory %v is feasible with chance %v", memory, belief.Feasible[trial.Number])
		}
	}
	options.Constraints = []string{"memory <= 5"}
	if belief := analyze(t, square, options, trials); belief.Best != nil || !strings.Contains(belief.Absence.Verdict, "feasible") || len(belief.Slices) != 2 {
		t.Errorf("with none feasible: %+v, %+v, %d slices", belief.Best, belief.Absence, len(belief.Slices))
	}
}

func TestSliceOfAnInactiveParameter(t *testing.T) {
	space := lode.Space{lode.Categories("solver", "adam", "sgd"), lode.Real("x", 0, 1), {Name: "momentum", Max: 1, When: `solver == "sgd"`}}
	trials := measure(t, space, 20, func(p lode.Params) lode.Results {
		if momentum, active := p["momentum"]; active {
			return lode.Results{"loss": 2 + momentum.Float() + p["x"].Float()}
		}
		return lode.Results{"loss": p["x"].Float()}
	})
	belief := analyze(t, space, lessLoss, trials)
	along := belief.Slices[slices.IndexFunc(belief.Slices, func(s slice) bool { return s.Parameter == 2 })]
	rise := along.Points[len(along.Points)-1].Predicted[0].Mean - along.Points[0].Predicted[0].Mean
	if belief.Best.Params[2] != nil || trials[along.Through].Params["solver"] != lode.Text("sgd") || rise < 0.5 {
		t.Errorf("the slice passes through %v and rises by %v", trials[along.Through].Params, rise)
	}
}

func TestListedStepsEqualTheTrials(t *testing.T) {
	got := rangeAxis(lode.Parameter{Min: 0.1, Max: 0.75, Step: 0.2}).Values
	if want := []lode.Value{lode.Number(0.1), lode.Number(0.3), lode.Number(0.5), lode.Number(0.7)}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestReportOn5000TrialsIsUnder5MB(t *testing.T) {
	if testing.Short() {
		t.Skip("fits a large model")
	}
	space, random := manyReals(12), rand.New(rand.NewPCG(3, 4))
	trials := make([]lode.Trial, 5000)
	for i := range trials {
		params := lode.Params{}
		for _, parameter := range space {
			params[parameter.Name] = lode.Number(random.Float64())
		}
		trials[i] = lode.Trial{State: lode.Complete, Params: params, Results: bowl(params), Policy: "ei"}
		trials[i].Results["wall_seconds"] = random.Float64()
	}
	options := lessLoss
	options.Model.Kernel = "matern52" // One fit, not several: the size is the same.
	var page bytes.Buffer
	if err := Write(t.Context(), &page, subjectOf(t, study.Definition{Space: space, Options: options}, trials)); err != nil {
		t.Fatal(err)
	}
	t.Log(page.Len(), "bytes")
	if page.Len() >= 5e6 || !bytes.Contains(page.Bytes(), []byte(`"number":4999`)) || !bytes.Contains(page.Bytes(), []byte(`"contours"`)) {
		t.Error("the page is too large, or incomplete")
	}
}

func TestModelIsNotCheckedAgainstAPrunedTrial(t *testing.T) {
	trials := measure(t, square, 12, bowl)
	trials[3].State = lode.Pruned
	belief := must(Analyze(t.Context(), subjectOf(t, study.Definition{Space: square, Options: lessLoss}, trials)))
	if len(belief.Checks) != 11 || slices.ContainsFunc(belief.Checks, func(check row) bool { return check.Number == 3 }) {
		t.Errorf("checked %+v", belief.Checks)
	}
}

func TestEachResultHasItsOwnVerdict(t *testing.T) {
	noise := pureNoise()
	belief := analyze(t, square, lode.Options{Objectives: []lode.Objective{{Name: "loss"}, {Name: "luck"}}}, measure(t, square, 30, func(p lode.Params) lode.Results {
		return lode.Results{"loss": bowl(p)["loss"], "luck": noise(p)["loss"]}
	}))
	if got := belief.Trusts; len(got) != 2 || got[0].Verdict != "Yes." || !got[0].Earned || !strings.HasPrefix(got[1].Verdict, "No:") || got[1].Earned {
		t.Errorf("got %+v", got)
	}
}

func TestSuspectsAndFindingsAreMentioned(t *testing.T) {
	noise := pureNoise()
	trials := measure(t, square, 30, func(p lode.Params) lode.Results {
		return lode.Results{"loss": 10 + 9*p["x"].Float() + p["y"].Float() + 0.05*noise(p)["loss"]}
	})
	trials[6].Results["loss"] *= 10
	trials[20].Params, trials[20].Results = lode.Params{"x": lode.Number(0), "y": lode.Number(0.1)}, lode.Results{"loss": 10.1}
	belief := analyze(t, square, lessLoss, trials)
	if said := strings.Join(belief.Findings, "\n"); len(belief.Suspect) != 1 || !strings.Contains(said, "trial 6: loss is") || !strings.Contains(said, "x at its lowest") {
		t.Errorf("suspect %v, findings %q", belief.Suspect, said)
	}
}

func TestAMatchWithinReachIsWorthMoreTrials(t *testing.T) {
	space := lode.Space{lode.Real("base", 0, 1)}
	var trials []lode.Trial
	for _, x := range []float64{0.501, 0.1, 0.9, 0, 1, 0.2, 0.8, 0.7, 0.15, 0.6, 0.25, 0.05} { // the best came first
		trials = append(trials, lode.Trial{State: lode.Complete, Params: lode.Params{"base": lode.Number(x)}, Results: lode.Results{"pH": 3 + 10*x}})
	}
	belief := analyze(t, space, lode.Options{Objectives: []lode.Objective{{Name: "pH", Match: new(7.4)}}}, trials)
	if belief.Advice.Verdict != "Yes." || !strings.Contains(belief.Advice.Reason, "from 8.01") {
		t.Errorf("got %+v", belief.Advice)
	}
	trials[0].Params, trials[0].Results = lode.Params{"base": lode.Number(0.44)}, lode.Results{"pH": 7.4}
	if belief := analyze(t, space, lode.Options{Objectives: []lode.Objective{{Name: "pH", Match: new(7.4)}}}, trials); belief.Advice.Verdict != "Probably not." {
		t.Errorf("once it is matched: %+v", belief.Advice)
	}
}

func TestMeansAreThoseOfPredict(t *testing.T) {
	noise, options := pureNoise(), lode.Options{Objectives: []lode.Objective{{Name: "loss"}, {Name: "yield", Maximize: true}}, Cost: "hours"}
	subject := subjectOf(t, study.Definition{Space: square, Options: options}, measure(t, square, 20, func(p lode.Params) lode.Results {
		return lode.Results{"loss": math.Exp(3 * bowl(p)["loss"]), "yield": p["x"].Float() + 0.1*noise(p)["loss"], "hours": 1 + p["y"].Float()}
	}))
	optimizer, points := must(subject.Optimizer()), []lode.Params{subject.Trials[3].Params, {"x": lode.Number(0.9), "y": lode.Number(0.05)}}
	means := must(inspect.Of(optimizer).Means(t.Context(), points))
	for i, prediction := range must(optimizer.Predict(t.Context(), points...)) {
		for name, want := range prediction.Predicted {
			if got := means[i].Of[name]; math.Abs(got-want.Mean) > 1e-6 || len(means[i].Of) != 3 {
				t.Errorf("%s at %v: %v, want %v", name, points[i], means[i].Of, want.Mean)
			}
		}
	}
}

// BenchmarkReportAgainstSuggestion reports how many suggestions, each with its fit, take as long as a report.
func BenchmarkReportAgainstSuggestion(b *testing.B) {
	space, noise := manyReals(12), pureNoise()
	subject := subjectOf(b, study.Definition{Space: space, Options: lessLoss}, measure(b, space, 2000, func(p lode.Params) lode.Results {
		return lode.Results{"loss": bowl(p)["loss"] + math.Sin(3*p["p2"].Float()*p["p3"].Float()) + 0.05*noise(p)["loss"]}
	}))
	var suggesting, reporting time.Duration
	for b.Loop() {
		start := time.Now()
		must(must(subject.Optimizer()).Ask(b.Context()))
		suggested := time.Now()
		must(0, Write(b.Context(), io.Discard, subject))
		suggesting, reporting = suggesting+suggested.Sub(start), reporting+time.Since(suggested)
	}
	b.ReportMetric(float64(reporting)/float64(suggesting), "suggestions/report")
}
