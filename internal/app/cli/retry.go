package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
)

func newRetry(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "retry STUDY NUMBER...",
		Short: "Queue failed trials again",
		Long: `Forget that some trials failed or were pruned, as when the cause has been mended. The next
"lode run" takes them first, with their numbers and settings; or report on them with "lode tell".`,
		Example: `  lode retry study.yaml 3 7`,
		Args:    expectArgs(2, math.MaxInt, "a study file and the numbers of trials"),
	}
	from := newSource(command, out)
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		return from.withTrials(ctx, args[0], args[1:], func(opened *study.Study, numbers []int) error {
			trials, err := opened.Retry(ctx, numbers)
			if err != nil {
				return err
			} else if out.json {
				return writeJSONList(out, trials)
			}
			return out.line(fmt.Sprintf("Queued %s. To go on: %s", counted(len(trials), "trial"), commandLine("run", args[0])))
		})
	})
	return command
}

func newOutput(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "output STUDY NUMBER",
		Short: "Print what a trial's command printed",
		Long: `Print the last 8 kB of a trial's standard output, and of its standard error, each on the same stream.
They are those of its latest attempt, or of its setup if that failed.`,
		Example: `  lode output study.yaml 7`,
		Args:    expectArgs(2, 2, "a study file and a trial's number"),
	}
	from, files := newSource(command, out), newWriting(command, "the trial's settings")
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		return from.withTrials(ctx, args[0], args[1:], func(opened *study.Study, numbers []int) error {
			output, err := opened.Output(ctx, numbers[0])
			if err == nil && *files != "" {
				err = files.writeTrial(ctx, from, args[0], opened, numbers[0])
			}
			switch {
			case err != nil:
				return err
			case out.json:
				return writeJSON(out, output)
			case output == store.Output{}:
				out.notice(fmt.Sprintf("trial %d has no output: it printed nothing, or `lode run` has not run it to its end", numbers[0]))
			case output.Stdout != "":
				err = out.data(output.Stdout + "\n")
			}
			out.paragraph("", output.Stderr)
			return err
		})
	})
	return command
}

// withTrials calls use with a stored study that has no optimiser, and the numbers of some of its trials.
func (s *source) withTrials(ctx context.Context, path string, texts []string, use func(*study.Study, []int) error) error {
	file, err := s.loadOutline(path)
	if err != nil {
		return err
	}
	numbers := make([]int, len(texts))
	for i, text := range texts {
		if numbers[i], err = strconv.Atoi(text); err != nil {
			return invalid("NUMBER", "expected a trial's number, not %q", text)
		}
	}
	err = s.withStored(ctx, file, func(opened *study.Study) error { return use(opened, numbers) })
	if errors.Is(err, store.ErrNotFound) {
		return invalid("trial "+texts[0], "does not exist: %s", s.describeAbsence(file))
	}
	return err
}
