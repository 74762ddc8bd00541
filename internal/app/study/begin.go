package study

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// OnEdit says what to do with stored trials that an edit may have made incomparable to new ones.
type OnEdit int

// The choices after a change of the command or of its method, or the removal of a parameter that varied.
const (
	Refuse   OnEdit = iota
	Continue        // keep the trials
	Fresh           // archive the trials, edit or none
)

const editAdvice = "; pass --continue if the stored results still hold, or --fresh to archive them and start again"

// Begin returns a study that trials can be added to. It creates the study in the store, or
// records today's definition. If it refuses an edit, it changes nothing.
func Begin(ctx context.Context, db *store.Store, definition Definition, onEdit OnEdit) (*Study, error) {
	today, find := definition.ToStore(), db.FindOrCreate
	if onEdit == Fresh {
		find = db.Replace
	}
	stored, err := find(ctx, today)
	if err != nil {
		return nil, err
	}
	s := newStudy(definition, db, stored)
	stale := stored // An earlier release may have stored a secret.
	if command := definition.Command; command != nil && len(stored.Command) > 0 {
		stored.Command = withoutSecrets(*command, stored.Command)
	}
	today.ID, today.Seed, today.Origins = stored.ID, stored.Seed, s.history.origins
	if today.Method == nil {
		today.Command, today.Method = stored.Command, lastMethod(stored)
	}
	return WithHistory(ctx, s, func(h *History) (*Study, error) {
		if len(h.Ledger.Trials()) > 0 {
			if _, err := h.Optimizer(); err != nil {
				return nil, err
			}
			if onEdit == Refuse {
				if err := checkEdits(h, stored, today); err != nil {
					return nil, err
				}
			}
		}
		if s.lastSpace = today.Space; reflect.DeepEqual(stale, today) {
			return s, nil
		}
		return s, db.Update(ctx, today)
	})
}

// ToStore returns what a database keeps of a new study.
func (d Definition) ToStore() store.Study {
	stored := store.Study{Name: d.Name, Seed: rand.Int64N(math.MaxInt32), Space: spaceToStore(d), Objectives: d.Options.Objectives, Source: d.source()}
	if d.Command != nil {
		stored.Command, stored.Method = withoutSecrets(*d.Command, d.Command.Args), methodOf(*d.Command)
	}
	if d.Seed != nil {
		stored.Seed = *d.Seed
	}
	return stored
}

// spaceToStore leaves out descriptors, and the values of parameters that come from candidates, as there may be a million.
func spaceToStore(definition Definition) lode.Space {
	space := slices.Clone(definition.Space)
	for i := range space {
		if space[i].Descriptors = nil; definition.Options.Candidates != nil {
			space[i].Values = nil
		}
	}
	return space
}

func checkEdits(h *History, stored, today store.Study) error {
	if len(stored.Command) > 0 && !slices.Equal(stored.Command, today.Command) {
		return &lode.InputError{
			Path:   []string{"command"},
			Reason: fmt.Sprintf("it changed from %q to %q%s", stored.Command, today.Command, editAdvice),
		}
	}
	if err := h.checkMethod(lastMethod(stored), today.Method); err != nil {
		return err
	}
	return h.checkRemovals(stored.Space)
}
