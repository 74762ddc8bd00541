package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/study"
)

func newAsk(out *console) *cobra.Command {
	var key string
	command := &cobra.Command{
		Use:   "ask STUDY",
		Short: "Reserve trials, for a program that runs them itself",
		Long: `Store the next trials as pending, and print them as a JSON array. They never expire:
report on each with "lode tell". The array is empty once a finite space has run out.

With --key, asking again gives the same trials, so a call may be repeated after a crash.`,
		Example: `  lode ask study.yaml
  lode ask study.yaml -n 8 --key plate-3`,
		Args: expectArgs(1, 1, "a study file"),
	}
	to, wanted := newDestination(command, out), newBatch(command)
	to.withGiven()
	command.Flags().StringVar(&key, "key", "", "a `name` for this request, under which it gives the same trials again")
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		file, err := to.load(args[0])
		if err != nil {
			return err
		}
		if err := checkSame(*wanted, file.Space); err != nil {
			return err
		}
		return to.withBegun(ctx, file, nil, func(opened *study.Study) error {
			if err := showWarnings(ctx, out, opened); err != nil {
				return err
			}
			answer, err := opened.Ask(ctx, *wanted, key)
			if err := excuseExhaustion(out, answer.Trials, err); err != nil {
				return err
			}
			showNotes(out, answer.Trials)
			if answer.Repeated && len(answer.Trials) != wanted.Count {
				out.notice(fmt.Sprintf("warning: the key %q was given %s before, and gets no others", key, counted(len(answer.Trials), "trial")))
			} else if file.Budget != nil && answer.Spent > *file.Budget {
				spent := counted(answer.Spent, "trial")
				if file.Spec.Fidelities() != nil {
					spent = "the cost of " + spent
				}
				out.notice(fmt.Sprintf("warning: the study now has %s, past its budget of %d", spent, *file.Budget))
			}
			return writeJSONList(out, answer.Trials)
		})
	})
	return command
}
