package runner

import (
	"maps"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

// follower turns reports into learning curves, and has each new step judged.
type follower struct {
	step        string
	shouldPrune func(curves map[string][]ledger.Interim) bool // nil to judge nothing
	prune       func()

	curves map[string][]ledger.Interim
	// fresh lists the results that the study names and the line in hand reported.
	fresh []string
	// pruned is nil until the trial is. It then holds what was known by then, as later lines arrive or not by chance.
	pruned *Outcome
}

// follow is called after each line. A report belongs to the latest step that was reported.
func (r *reports) follow() {
	f := r.follower
	if f == nil || len(f.fresh) == 0 {
		return
	}
	step, hasStep := finite(r.texts[f.step])
	advanced := false
	for _, name := range f.fresh {
		if value, hasValue := finite(r.texts[name]); hasStep && hasValue {
			var isNew bool
			f.curves[name], isNew = ledger.Extend(f.curves[name], ledger.Interim{Step: step, Value: value})
			advanced = advanced || isNew && name == r.objectives[0]
		}
	}
	if f.fresh = f.fresh[:0]; advanced && f.pruned == nil && f.shouldPrune != nil && f.shouldPrune(f.curves) {
		f.pruned = &Outcome{Results: r.numbers(), Text: maps.Clone(r.words), Curves: ledger.Clone(lode.Trial{Curves: f.curves}).Curves}
		f.prune()
	}
}
