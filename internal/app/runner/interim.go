package runner

// longestCurve caps the interim reports that are kept of a trial.
const longestCurve = 1000

// Interim is the objective as a command reported it on the way.
type Interim struct {
	Step  float64 `json:"step"`
	Value float64 `json:"value"`
}

// follower turns reports into a curve, and has each new point judged.
type follower struct {
	step     string
	hopeless func(Interim) bool // nil to judge nothing
	prune    func()

	curve []Interim
	// spacing is how many reports pass for each one kept. It doubles whenever the curve is full.
	spacing, reports int
	fresh, pruned    bool // fresh: the objective was reported in the line in hand
}

// follow is called after each line. A report belongs to the latest step that was reported.
func (r *reports) follow() {
	f := r.follower
	if f == nil || !f.fresh || f.pruned {
		return
	}
	f.fresh = false
	step, hasStep := finite(r.texts[f.step])
	value, hasValue := finite(r.texts[r.objectives[0]])
	if hasStep && hasValue && f.add(Interim{step, value}) && f.hopeless != nil && f.hopeless(Interim{step, value}) {
		f.pruned = true
		f.prune()
	}
}

// add keeps the steps rising, and the latest report last. It reports whether the step is a new one.
func (f *follower) add(point Interim) bool {
	last := len(f.curve) - 1
	switch {
	case last >= 0 && point.Step < f.curve[last].Step:
		return false
	case last >= 0 && point.Step == f.curve[last].Step:
		f.curve[last] = point
		return false
	case last >= 0 && (f.reports-1)%f.spacing != 0:
		f.curve = f.curve[:last]
	case len(f.curve) == longestCurve:
		for i := range longestCurve / 2 {
			f.curve[i] = f.curve[2*i]
		}
		f.curve, f.spacing = f.curve[:longestCurve/2], 2*f.spacing
	}
	f.curve = append(f.curve, point)
	f.reports++
	return true
}
