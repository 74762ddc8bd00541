package runner

import (
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// follower turns reports into learning curves, and has each new step judged.
type follower struct {
	step        string
	shouldPrune func(curves map[string][]ledger.Interim) bool // nil to judge nothing
	prune       func()

	curves map[string][]ledger.Interim
	// settled holds the study's units.
	settled Units
	// fresh lists the results that the study names and the line in hand reported.
	fresh []*report
	// pruned is nil until the trial is. It then holds what was known by then, as later lines arrive or not by chance.
	pruned *Outcome
}

func (f *follower) note(e *report) {
	if f != nil && e.needed && !slices.Contains(f.fresh, e) {
		f.fresh = append(f.fresh, e)
	}
}

// follow is called after each line. A report belongs to the latest step that was reported.
func (r *reports) follow() {
	f := r.follower
	if f == nil || len(f.fresh) == 0 {
		return
	}
	step, advanced := r.byName[f.step], false
	for _, e := range f.fresh {
		if step.isSound() && e.isSound() {
			var isNew bool
			f.curves[e.name], isNew = ledger.Extend(f.curves[e.name], ledger.Interim{Step: step.value(), Value: e.value()})
			advanced = advanced || isNew && e == r.needed[0]
		}
	}
	if f.fresh = f.fresh[:0]; advanced && f.pruned == nil && f.shouldPrune != nil && f.shouldPrune(f.curves) {
		f.pruned = new(r.soFar(f.settled))
		f.pruned.Curves = ledger.Clone(lode.Trial{Curves: f.curves}).Curves
		f.prune()
	}
}
