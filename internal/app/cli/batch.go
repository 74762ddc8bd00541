package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
	"github.com/lode/lode/internal/spell"
)

const maxBatch = spec.MostInBatch

// newBatch adds the flags that describe a batch.
func newBatch(command *cobra.Command) *study.Batch {
	batch := &study.Batch{}
	command.Flags().IntVarP(&batch.Count, "count", "n", 1, "how many points")
	command.Flags().StringArrayVar(&batch.Same, "same", nil, "hold the parameter of this `name` equal across the points; may be repeated")
	command.Flags().StringVar(&batch.Plate, "plate", "", "fill a plate of this `size`, such as 4x6 or 96, column by column; --same then holds within each")
	command.Flags().IntVar(&batch.Copies, "copies", 1, "give each point this many times, such as 3 for triplicates")
	command.Flags().StringArrayVar(&batch.Repeat, "repeat", nil, "start with the point of this `trial` once more: its number, or best; may be repeated")
	command.PreRunE = func(*cobra.Command, []string) (err error) {
		if err := cmp.Or(checkRange("-n", batch.Count, 1, maxBatch), checkRange("--copies", batch.Copies, 1, maxBatch)); err != nil {
			return err
		}
		if !command.Flags().Changed("count") {
			batch.Count = 0
		}
		batch.Count, err = batch.Size()
		return asFlag(err)
	}
	return batch
}

// asFlag names the flag in a refusal of a batch's shape.
func asFlag(err error) error {
	if input, refused := errors.AsType[*lode.InputError](err); refused && len(input.Path) > 0 && slices.Contains([]string{"plate", "copies", "repeat"}, input.Path[0]) {
		return invalid("--"+input.Path[0], "%s", input.Reason)
	}
	return err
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
	if errors.Is(err, propose.ErrNoneFound) {
		out.notice(fmt.Sprintf("after %s, %v", counted(len(trials), "point"), err))
		return nil
	}
	if errors.Is(err, lode.ErrExhausted) {
		out.notice(fmt.Sprintf("space exhausted: %s left to try", counted(len(trials), "point")))
		return nil
	}
	return asFlag(err)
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
