package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/spell"
)

const maxBatch = 1000

// newBatch adds the flags that describe a batch.
func newBatch(command *cobra.Command) *study.Batch {
	batch := &study.Batch{}
	command.Flags().IntVarP(&batch.Count, "count", "n", 1, "how many points")
	command.Flags().StringArrayVar(&batch.Same, "same", nil, "hold the parameter of this `name` equal across the points; may be repeated")
	command.PreRunE = func(*cobra.Command, []string) error { return checkRange("-n", batch.Count, 1, maxBatch) }
	return batch
}

func checkSame(batch study.Batch, space lode.Space) error {
	names := parameterNames(space)
	for _, name := range batch.Same {
		if !slices.Contains(names, name) {
			return invalid("--same", "%q is not a parameter%s", name, spell.Hint(name, names))
		}
	}
	return nil
}

// excuseExhaustion turns the end of a finite space from an error into a notice.
func excuseExhaustion(out *console, trials []lode.Trial, err error) error {
	if errors.Is(err, lode.ErrExhausted) {
		out.notice(fmt.Sprintf("space exhausted: %s left to try", counted(len(trials), "point")))
		return nil
	}
	return err
}

// showNotes says what was unusual about some suggestions, each thing once.
func showNotes(out *console, trials []lode.Trial) {
	var shown []string
	for _, trial := range trials {
		if trial.Note != "" && !slices.Contains(shown, trial.Note) {
			shown = append(shown, trial.Note)
			out.notice("note: " + trial.Note)
		}
	}
}
