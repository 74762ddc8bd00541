package study

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// OnEdit says what to do with stored trials that an edit may have made incomparable to new ones.
type OnEdit int

// The choices after a change of command, or the removal of a parameter that varied.
const (
	Refuse   OnEdit = iota
	Continue        // keep the trials
	Fresh           // archive the trials, edit or none
)

const editAdvice = "; pass --continue if the stored results still hold, or --fresh to archive them and start again"

// Begin returns a study that trials can be added to. It creates the study in the store, or
// records today's definition. If it refuses an edit, it changes nothing.
func Begin(ctx context.Context, db *store.Store, definition Definition, onEdit OnEdit) (*Study, error) {
	today := store.Study{
		Name: definition.Name, Seed: rand.Int64N(math.MaxInt32),
		Space: definition.Space, Options: definition.Options, Command: definition.Command,
	}
	if definition.Seed != nil {
		today.Seed = *definition.Seed
	}
	find := db.FindOrCreate
	if onEdit == Fresh {
		find = db.Replace
	}
	stored, err := find(ctx, today)
	if err != nil {
		return nil, err
	}
	s := newStudy(definition, db, stored)
	return withHistory(ctx, s, func(h *history) (*Study, error) {
		if err := h.prepare(); err != nil {
			return nil, err
		}
		if onEdit == Refuse && len(h.trials) > 0 {
			if err := checkEdits(stored, today, h.trials); err != nil {
				return nil, err
			}
		}
		today.ID = stored.ID
		return s, db.Update(ctx, today)
	})
}

func checkEdits(stored, today store.Study, trials []lode.Trial) error {
	if len(stored.Command) > 0 && !slices.Equal(stored.Command, today.Command) {
		return &lode.InputError{
			Path:   []string{"command"},
			Reason: fmt.Sprintf("it changed from %q to %q%s", stored.Command, today.Command, editAdvice),
		}
	}
	for _, old := range stored.Space {
		kept := slices.ContainsFunc(today.Space, func(p lode.Parameter) bool { return p.Name == old.Name })
		differs := func(trial lode.Trial) bool { return trial.Params[old.Name] != trials[0].Params[old.Name] }
		if !kept && slices.ContainsFunc(trials, differs) {
			return &lode.InputError{
				Path:   []string{"parameters"},
				Reason: fmt.Sprintf("%q is gone, but it varied in the stored trials%s", old.Name, editAdvice),
			}
		}
	}
	return nil
}
