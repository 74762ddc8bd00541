//go:build slow

package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/digits"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

// These are studies on which a page may easily claim too much.

var lessOfBoth = lode.Options{Objectives: []lode.Objective{{Name: "a"}, {Name: "b"}}}

// jitter returns a source of normal noise with that deviation.
func jitter(deviation float64) func() float64 {
	noise := pureNoise()
	return func() float64 { return deviation * noise(nil)["loss"] }
}

func optimizerOf(t *testing.T, definition study.Definition, trials []lode.Trial) *lode.Optimizer {
	return must(subjectOf(t, definition, slices.Clone(trials)).Optimizer())
}

// printed returns an estimate's mean and interval as the commands print them.
func printed(e lode.Estimate) (mean, interval string) {
	count := digits.Of(e)
	return digits.Round(e.Mean, count), "95% interval " + digits.Round(e.Lower, count) + " to " + digits.Round(e.Upper, count)
}

func testNoise(t *testing.T, r *reader) {
	const claims = "#importance svg, #slices svg, #contour svg, #optimum svg, #room table, #whatif input"
	for verdict, trials := range [][]lode.Trial{measure(t, square, 40, pureNoise()), measure(t, square, 3, bowl)} {
		r.open(study.Definition{Name: "noise", Space: square, Options: lessLoss}, trials)
		r.sees("#answer", []string{"No: treat", "Too early"}[verdict], "not to be relied on")
		r.counts(claims+", .figure", 0)
		r.Click("button[name=guesses]")
		r.counts("#importance .guess, #slices .guess, #contour .guess, #optimum .guess, #room .guess, #whatif .guess", 6)
		r.counts(".figure", 0)
	}
	noise := jitter(1)
	r.open(study.Definition{Name: "half noise", Space: square, Options: lessOfBoth}, measure(t, square, 30, func(p lode.Params) lode.Results {
		return lode.Results{"a": bowl(p)["loss"], "b": noise()}
	}))
	r.sees("#answer", "For a: Yes.", "For b: No:")
	r.sees("#trust .verdict", "Yes.|No:")
	r.counts("#trust svg", 2)
	r.counts("#answer .figure", 1)
	r.Choose("#slices select", 1)
	r.counts("#slices svg, #contour svg, #importance svg", 0)
	r.sees("#withheld", "how b depends")
}

func testSuspect(t *testing.T, r *reader) {
	noise := jitter(0.3)
	trials := measure(t, square, 30, func(p lode.Params) lode.Results { return lode.Results{"yield": 80 - 20*bowl(p)["loss"] + noise()} })
	trials[6].Results["yield"] = 712
	definition := study.Definition{Name: "slip", Space: square, Options: lode.Options{Objectives: []lode.Objective{{Name: "yield", Maximize: true}}}}
	r.open(definition, trials)
	r.sees("header .notice", "trial 6: yield is 712")
	r.sees("#trials tbody tr:nth-child(7)", "6 complete yield 712")
	r.sees("#progress svg", "?")
	best := must(optimizerOf(t, definition, trials).Best(t.Context())).Predicted["yield"]
	mean, interval := printed(best)
	r.sees("#answer", mean, interval, "One new measurement: "+digits.Round(best.MeasurementLower, digits.Of(best)))
}

func testFront(t *testing.T, r *reader) {
	noise, definition := jitter(0.08), study.Definition{Name: "front", Space: square, Options: lessOfBoth}
	trials := measure(t, square, 50, func(p lode.Params) lode.Results {
		x, y := p["x"].Float(), p["y"].Float()
		return lode.Results{"a": x + y/2 + noise(), "b": (1-x)*(1-x) + y/2 + noise()}
	})
	front := must(optimizerOf(t, definition, trials).Front(t.Context()))
	r.open(definition, trials)
	r.counts("#front .front path", len(front))
	for i, trial := range front {
		box := r.box("#front .front path", i)
		must(0, r.Page.Mouse().Move(box.X+box.Width/2, box.Y+box.Height/2))
		r.Until(fmt.Sprintf(`/^\W*trial %d\W.*predicted a/.test(document.querySelector("#front [aria-label=tip]").textContent)`, trial.Number))
		r.sees("#front [aria-label=tip]", "x: "+trial.Params["x"].String())
	}
	box := r.box("#front .front path", 1)
	must(0, r.Page.Mouse().Click(box.X+box.Width/2, box.Y+box.Height/2))
	r.sees("#choice .grid", fmt.Sprintf("Trial %d x %v y %v", front[1].Number, front[1].Params["x"], front[1].Params["y"]))

	r.Type("[name='limit b']", "0,3")
	within := front[slices.IndexFunc(front, func(trial lode.Trial) bool { return trial.Predicted["b"].Mean <= 0.3 })]
	mean, interval := printed(within.Predicted["a"])
	r.sees("#choice .grid", fmt.Sprintf("Trial %d ", within.Number), mean, interval)
	r.sees("#choice .command", "lode front study.yaml --where 'b <= 0.3'")
	r.Type("[name='limit b']", "-5")
	r.sees("#choice", "None of the")
}

func testThreeObjectives(t *testing.T, r *reader) {
	noise, space := jitter(0.03), manyReals(3)
	options := lode.Options{Objectives: []lode.Objective{{Name: "a"}, {Name: "b"}, {Name: "c (%)", Maximize: true}}, Constraints: []string{"heat <= 1.4"}}
	r.open(study.Definition{Name: "three", Space: space, Options: options}, measure(t, space, 40, func(p lode.Params) lode.Results {
		x, y, z := p["x"].Float(), p["y"].Float(), p["p2"].Float()
		return lode.Results{"a": x + z/3 + noise(), "b": 1 - x*y + noise(), "c (%)": 100 * (1 - y*y + noise()), "heat": x + y + noise()}
	}))
	r.counts("#trust svg", 4)
	r.Type("[name='limit c (%)']", "50")
	r.sees("#choice .command", "--where '`c (%)` >= 50'")
}

func failing(trials []lode.Trial, reason func(i int, p lode.Params) string) []lode.Trial {
	for i := range trials {
		if trials[i].Reason = reason(i, trials[i].Params); trials[i].Reason != "" {
			trials[i].State, trials[i].Results = lode.Failed, nil
		}
	}
	return trials
}

func testFailures(t *testing.T, r *reader) {
	space := append(lode.Space{lode.Categories("solver", "newton", "descent")}, square...)
	r.open(study.Definition{Name: "solvers", Space: space, Options: lessLoss}, failing(measure(t, space, 42, bowl), func(i int, p lode.Params) string {
		if p["solver"] = lode.Text("descent"); i < 17 {
			p["solver"] = lode.Text("newton")
			return "singular matrix"
		} else if i%8 == 0 && i <= 40 {
			return "timed out"
		}
		return ""
	}))
	r.sees("#failures svg", "newton", "descent", "17 of 17 failed", "3 of 25 failed")
	r.sees("#failures .reasons tr", "17 trials singular matrix|3 trials timed out")
	r.sees("#failures > p", "beyond chance, with solver.")

	// The loss falls towards the ground that crashes.
	r.open(study.Definition{Name: "cliff", Space: square, Options: lessLoss}, failing(measure(t, square, 60, func(p lode.Params) lode.Results {
		return lode.Results{"loss": 5 - 4*p["x"].Float() + math.Pow(p["y"].Float()-0.5, 2)}
	}), func(_ int, p lode.Params) string {
		return map[bool]string{true: "out of memory"}[p["x"].Float() > 0.7]
	}))
	var left, area float64
	must(fmt.Sscan(r.Eval(`(cells => [d3.min(cells, cell => (cell.x.baseVal.value - LEFT) / (cell.ownerSVGElement.viewBox.baseVal.width - LEFT - RIGHT)), cells.length / 41 ** 2].join(" "))(
		[...document.querySelectorAll("#contour rect[aria-label=failing]")])`), &left, &area))
	if left < 0.6 || area < 0.24 || area > 0.36 {
		t.Errorf("the hatching starts at %v and covers %v, want 0.7 and 0.3", left, area)
	}
	r.sees("#slices .key", "trials probably fail here")
	var low, high float64
	if must(fmt.Sscanf(r.text("#room td:nth-child(3)"), "%f to %f", &low, &high)); high < 0.65 || high > 0.75 {
		t.Errorf("the room of x ends at %v, want the edge at 0.7", high)
	}
}

func testCategories(t *testing.T, r *reader) {
	names := []string{"dimethylformamide", "tetrahydrofuran", "acetonitrile", "dichloromethane", "ethyl acetate"}
	yields, noise := []float64{40, 70, 20, 55, 85}, jitter(1)
	space := lode.Space{lode.Categories("solvent", names...), lode.Levels("buffer", 65536, 262144, 1048576), lode.Real("x", 0, 1)}
	moreYield := lode.Options{Objectives: []lode.Objective{{Name: "yield", Maximize: true}}}
	r.open(study.Definition{Name: "solvents", Space: space, Options: moreYield}, measure(t, space, 40, func(p lode.Params) lode.Results {
		return lode.Results{"yield": yields[slices.Index(names, p["solvent"].String())] + p["buffer"].Float()/1e5 - 9*p["x"].Float() + noise()}
	}))
	for _, section := range []string{"#slices", "#optimum"} {
		r.sees(section+" [aria-label='y-axis tick label'] text", "ethyl acetate|tetrahydrofuran|dichloromethane|dimethylformamide|acetonitrile")
	}
	r.sees("#contour svg", "ethyl acetate")
	for _, place := range []string{"#trials td", "#answer .settings", "#slices svg", "#parallel path title"} {
		r.sees(place, "1048576")
	}

	names = nil
	for i := range 30 {
		names = append(names, fmt.Sprint("ligand ", i))
	}
	space = lode.Space{lode.Categories("ligand", names...), lode.Real("x", 0, 1)}
	trials := measure(t, space, 88, func(lode.Params) lode.Results { return lode.Results{} })
	for i := range trials {
		ligand := map[bool]int{false: i % 29, true: 29}[i == 87]
		trials[i].Params["ligand"], trials[i].Results["yield"] = lode.Text(names[ligand]), float64(ligand)+10*trials[i].Params["x"].Float()+noise()/5
	}
	trials[87].Params["x"], trials[87].Results["yield"] = lode.Number(0.99), 42
	r.open(study.Definition{Name: "ligands", Space: space, Options: moreYield}, trials)
	r.sees("#answer .settings", "ligand 29")
	for _, section := range []string{"#slices", "#contour", "#optimum"} {
		r.sees(section+" svg", "ligand 29")
		r.sees(section+" figure", "24 of 30")
	}
	r.sees("#parallel .axis", "ligand 29")
}

func testGain(t *testing.T, r *reader) {
	baseline := lode.Params{"x": lode.Number(0.9), "y": lode.Number(0.9)}
	definition := study.Definition{Name: "gain", Space: square, Options: lessLoss, Baseline: baseline}
	for _, c := range []struct {
		winners []float64
		want    []string
	}{
		{[]float64{80, 112, 94.8}, []string{"No gain found: the difference of 4.4 may be chance"}},
		{[]float64{79, 80, 81}, []string{"Gain: 20 (95% interval 17.5 to 22.5), or 20% of the baseline.", "baseline 100, best 80"}},
	} {
		trials := measure(t, square, 12, bowl)
		winner := must(optimizerOf(t, definition, trials).Best(t.Context())).Params
		for _, loss := range c.winners {
			trials = append(trials, lode.Trial{Number: len(trials), State: lode.Complete, Role: ledger.ConfirmBaseline, Params: baseline, Results: lode.Results{"loss": 100}},
				lode.Trial{Number: len(trials) + 1, State: lode.Complete, Role: ledger.ConfirmWinner, Params: winner, Results: lode.Results{"loss": loss}})
		}
		r.open(definition, trials)
		r.sees("#gain", c.want...)
		r.counts("#gain .figure", 0)
	}
}

func testRoomAndIdle(t *testing.T, r *reader) {
	space := append(slices.Clone(square), lode.Real("idle", 0, 1))
	r.open(study.Definition{Name: "idle", Space: space, Options: lessLoss}, append(measure(t, space, 50, bowl),
		lode.Trial{Number: 50, State: lode.Complete, Params: lode.Params{"x": lode.Number(0.3), "y": lode.Number(0.6), "idle": lode.Number(0.5)}, Results: lode.Results{"loss": 0}}))
	r.sees("#optimum .idle", "do not seem to matter: idle.")
	r.counts("#optimum svg", 2)
	r.sees("#importance svg", "does not seem to matter")
	r.Type("[name='tolerance loss']", "0.03") // 3(x - 0.3)² is within that for x within 0.1, and (y - 0.6)² for y within 0.173.
	var x, y [2]float64
	got := r.text("#room td:nth-child(3)")
	if _, err := fmt.Sscanf(got, "%f to %f|%f to %f|any", &x[0], &x[1], &y[0], &y[1]); err != nil || math.Abs(x[0]-0.2)+math.Abs(x[1]-0.4)+math.Abs(y[0]-0.427)+math.Abs(y[1]-0.773) > 0.02 {
		t.Errorf("the room is %s (%v)", got, err)
	}
}

func testPrint(t *testing.T, r *reader) {
	space := manyReals(20)
	space[19] = lode.LogReal("learning_rate", 1e-7, 1e-3)
	r.open(study.Definition{Name: "wide", Space: space, Options: lessLoss}, measure(t, space, 70, bowl))
	// Firefox cannot be told to lay a page out for print, so the rules are switched on by hand, at the width of A4 within its margins.
	r.Resize(688, 900)
	defer r.Resize(1200, 900)
	r.Eval(`[...document.styleSheets[0].cssRules].find(rule => rule.conditionText === "print").media.mediaText = "all"`)
	r.Eval(`dispatchEvent(new Event("beforeprint"))`)
	headings := strings.Split(r.text("#trials thead th"), "|")
	for _, parameter := range space {
		if !slices.Contains(headings, parameter.Name) {
			t.Errorf("%s is not among %q", parameter.Name, headings)
		}
	}
	r.counts("#trials tbody tr", 70*strings.Count(r.text("#trials thead th"), "trial"))
	if got := r.Eval(`[...document.querySelectorAll("#trials :is(td, th)")].filter(cell => {
		const range = new Range();
		range.selectNodeContents(cell.lastChild);
		return cell.getBoundingClientRect().right > 688.5 || range.getClientRects().length > 1;
	}).map(cell => cell.textContent)`); got != "" {
		t.Errorf("cut off or broken: %.300s", got)
	}
	r.counts("#trials thead button", 0) // A heading that holds a control is not repeated on each page.
}

func testFindAndBrush(t *testing.T, r *reader) {
	options := lessLoss
	options.Model.Kernel = "matern52"
	trials := failing(measure(t, square, 1000, bowl), func(i int, _ lode.Params) string { return map[bool]string{true: "Disk full"}[i == 777] })
	r.open(study.Definition{Name: "long", Space: square, Options: options}, trials)
	focused := func(want string) {
		t.Helper()
		if got := r.Eval("document.activeElement.name"); got != want {
			t.Errorf("the focus is on %q, want %q", got, want)
		}
	}
	matches := func(keep func(p lode.Params) bool) string {
		return strconv.Itoa(len(slices.DeleteFunc(slices.Clone(trials), func(trial lode.Trial) bool { return !keep(trial.Params) })))
	}
	r.Click("[name=find]")
	must(0, r.Page.Keyboard().Type("460"))
	r.sees("#trials .sought", "460 complete")
	focused("find")
	r.Press("#trials [name=Next]", "Enter")
	must(0, r.Page.Keyboard().Press("Enter"))
	r.sees("#trials .count", "501 to 525")
	focused("Next")
	r.Type("[name=find]", "disk")
	r.sees("#trials tbody", "777 failed")
	r.counts("#trials tbody tr", 1)
	r.Type("[name=find]", "x < 0.25; y>=0.5")
	r.sees("#trials .count", "of "+matches(func(p lode.Params) bool { return p["x"].Float() < 0.25 && p["y"].Float() >= 0.5 })+" that match")
	r.Type("[name=find]", "")

	// The upper half of the axis of x.
	box := r.box("#parallel .overlay", 1)
	mouse := r.Page.Mouse()
	must(0, mouse.Move(box.X+box.Width/2, box.Y+box.Height/2))
	must(0, mouse.Down())
	must(0, mouse.Move(box.X+box.Width/2, box.Y+1))
	must(0, mouse.Up())
	var kept int
	if got := r.text("#trials .count"); must(fmt.Sscanf(got, "1 to 25 of %d that match", &kept)) != 1 || kept < 490 || kept > 510 {
		t.Errorf("the table has %s", got)
	}
	if least := r.Eval(`d3.min(document.querySelectorAll("#trials td:nth-child(4)"), cell => +cell.textContent)`); must(strconv.ParseFloat(least, 64)) < 0.49 {
		t.Errorf("the table has an x of %s", least)
	}
	r.Click("#trials [name=clear]")
	r.sees("#trials .count", "of 1,000")
}

// The page's own arithmetic must print what Predict does, for each kind of model that it carries.
func testWhatIf(t *testing.T, r *reader) {
	solver := lode.Categories("solver", "adam", "sgd", "lion")
	solver.Descriptors = map[string][]float64{"adam": {1, 4}, "sgd": {5, 2}, "lion": {2, 9}}
	space := lode.Space{solver, lode.LogReal("rate", 1e-5, 1), {Name: "momentum", Max: 1, When: `solver == "sgd"`}, lode.Int("layers", 1, 40), lode.Levels("batch", 16, 64, 512)}
	points := []lode.Params{
		{"solver": lode.Text("sgd"), "rate": lode.Number(0.003), "momentum": lode.Number(0.8), "layers": lode.Number(7), "batch": lode.Number(64)},
		{"solver": lode.Text("lion"), "rate": lode.Number(2), "layers": lode.Number(33), "batch": lode.Number(512)},
	}
	for _, c := range []struct {
		count int
		model lode.Model
	}{{40, lode.Model{}}, {140, lode.Model{}}, {40, lode.Model{Kernel: "rbf", Modulated: true}}} {
		noise := jitter(0.05)
		trials := measure(t, space, c.count, func(p lode.Params) lode.Results {
			off := math.Log10(p["rate"].Float()) + 2
			return lode.Results{"loss": math.Exp(off*off/3 + p["momentum"].Float() + noise()), "speed": 100 - 2*p["layers"].Float() + p["batch"].Float()/30 + 20*noise()}
		})
		definition := study.Definition{Name: "what if", Space: space, Options: lode.Options{
			Objectives: []lode.Objective{{Name: "loss"}, {Name: "speed", Maximize: true}}, Model: c.model, Bounds: map[string]lode.Bounds{"loss": {Min: new(0.0)}},
		}}
		r.open(definition, trials)
		for i, prediction := range must(optimizerOf(t, definition, trials).Predict(t.Context(), points...)) {
			for _, parameter := range space {
				control := "[name='what if " + parameter.Name + "']"
				if value, active := points[i][parameter.Name]; !active {
					r.counts(control+":disabled", 1)
				} else if parameter.Values != nil {
					r.Choose(control, slices.Index(parameter.Values, value))
				} else {
					r.Type(control, value.String())
				}
			}
			r.Until(`!document.querySelector("#whatif .outcome").innerText.includes("Working")`)
			for _, estimate := range prediction.Predicted {
				mean, interval := printed(estimate)
				r.sees("#whatif .outcome", mean+" "+interval)
			}
		}
		r.sees("#whatif .notice", "Outside the study’s range: rate")
		r.Type("[name='what if rate']", "fast")
		r.sees("#whatif .notice", "Type a number for rate")
	}

	passing := measure(t, square, 60, func(lode.Params) lode.Results { return lode.Results{"sets": 0} })
	for i, trial := range passing {
		if passing[i].Text = map[string]string{"sets": "fail"}; bowl(trial.Params)["loss"] < 0.3 {
			passing[i].Text["sets"], trial.Results["sets"] = "pass", 1
		}
	}
	binary := study.Definition{Name: "pass or fail", Space: square, Options: lode.Options{Objectives: []lode.Objective{{Name: "sets", Maximize: true}}}}
	r.open(binary, passing)
	r.Type("[name='what if x']", "0.55")
	r.Type("[name='what if y']", "0.4")
	r.Until(`!document.querySelector("#whatif .outcome").innerText.includes("Working")`)
	chance, interval := printed(must(optimizerOf(t, binary, passing).Predict(t.Context(), lode.Params{"x": lode.Number(0.55), "y": lode.Number(0.4)}))[0].Predicted["sets"])
	r.sees("#whatif .outcome", chance+" "+interval)

	site := lode.Categories("site", "a", "b")
	site.Role = "workload"
	space = lode.Space{lode.Levels("x", 0, 0.2, 0.4, 0.6, 0.8, 1), site}
	var trials []lode.Trial
	for _, x := range space[0].Values {
		for i, name := range site.Values {
			trials = append(trials, lode.Trial{State: lode.Complete, Params: lode.Params{"x": x, "site": name}, Results: lode.Results{"loss": float64(1+i) + x.Float()}})
		}
	}
	definition := study.Definition{Name: "workloads", Space: space, Options: lessLoss}
	r.open(definition, trials)
	r.Choose("[name='what if x']", 3)
	mean, _ := printed(must(optimizerOf(t, definition, trials).Predict(t.Context(), lode.Params{"x": lode.Number(0.6)}))[0].Predicted["loss"])
	r.sees("#whatif", "one parameter at a time", mean)
}
