package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/temporal"
)

// working is one call of `lode worker`.
type working struct {
	out     *console
	from    *source
	address string
	slots   int
}

func newWorker(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "worker STUDY --temporal HOST:PORT",
		Short: "Run a study's trials for Temporal",
		Long: `Wait for "lode run STUDY --temporal", run its trials on this machine, and exit when it ends.
A worker runs only the command in its own study file, which must equal that of the run.

Ctrl-C lets the running trials finish; a second Ctrl-C hands them to other workers.`,
		Example: `  lode worker study.yaml --temporal localhost:7233
  lode worker study.yaml --temporal temporal.example.org:7233 --workers 4 \
      --db postgres://lode@db.example.org/lode`,
		Args: expectArgs(1, 1, "a study file"),
	}
	w := &working{out: out, from: newPlace(command, out)}
	command.Flags().StringVar(&w.address, "temporal", "", temporalUsage)
	command.Flags().IntVar(&w.slots, "workers", 1, "how many trials run here at once")
	command.RunE = func(command *cobra.Command, args []string) error { return w.run(command.Context(), args[0]) }
	return command
}

func (w *working) run(ctx context.Context, path string) error {
	if err := checkRange("--workers", w.slots, 1, schedule.MostWorkers); err != nil {
		return err
	}
	file, err := w.from.load(path)
	if err != nil {
		return err
	}
	command := file.Tuned()
	if len(command.Args) == 0 {
		return invalid(path, "no command to run; a worker runs only the `command` in its study file")
	}
	if command, err = command.Ready(file.Space); err != nil {
		return err
	}
	if err := command.Find(file.Space...); err != nil {
		return err
	}
	shown := &progress{out: w.out, file: file, alone: true}
	client, err := temporal.NewClient(w.address, shown.Notice)
	if err != nil {
		return err
	}
	defer client.Close()

	var run *temporal.Run
	err = untilSignal(ctx, func(ctx context.Context) (err error) {
		run, err = client.Await(ctx, file.Name, func() {
			shown.Notice("waiting for the study to start: " + commandLine("run", path, "--temporal", client.Address))
		})
		return err
	})
	if err != nil {
		return err
	}
	signals, stop := watchSignals(ctx, shown.Notice)
	defer stop()
	command.Timeout, command.Database = run.Plan.Timeout, w.from.database(file)
	return w.from.withPlanned(signals.storage, file, run.Plan, func(opened *study.Study) error {
		signals.db.Store(opened.Store)
		shown.broken = opened.Broken
		shown.Notice(fmt.Sprintf("working on %q, %s at a time", file.Name, counted(w.slots, "trial")))
		why, err := run.Serve(signals.trials, temporal.Work{
			Study: opened, Stop: schedule.Stop(file.Stop), Evaluate: shown.running(command), Observer: shown, Slots: w.slots, Drain: signals.drain,
		})
		switch {
		case errors.Is(err, temporal.ErrCanceled):
			shown.Notice("the run was canceled")
		case err != nil:
			return err
		default:
			shown.Notice("the search is over: " + why)
		}
		return nil
	})
}
