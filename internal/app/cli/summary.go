package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/schedule"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

// shownOfFront is how many trade-offs a run's summary lists at most.
const shownOfFront = 12

// tune runs the study, and says why it ended and what came of it.
func (t *tuning) tune(ctx context.Context, opened *study.Study, shown *progress, drain <-chan struct{}) error {
	if err := showWarnings(ctx, t.out, opened); err != nil {
		return err
	}
	shown.broken = opened.Broken
	why, err := schedule.Run(ctx, opened, schedule.Options{
		Budget: t.budget, Workers: t.workers, Evaluate: shown.running(t.command), Observer: shown, Drain: drain,
		Stop: schedule.Stop(t.file.Stop), Confirm: t.file.Confirm, Timed: t.isTimed(),
	})
	shown.close()
	switch {
	case errors.Is(err, context.Canceled):
		t.out.notice(fmt.Sprintf("stopped with %s finished; run again to resume", counted(shown.now.Finished(), "trial")))
		if ctx.Err() == nil && shown.now.Best != nil {
			return errors.Join(err, t.summarize(ctx, opened))
		}
		return err
	case err != nil:
		return err
	}
	return t.conclude(ctx, opened, shown.now, why)
}

func (t *tuning) conclude(ctx context.Context, opened *study.Study, now ledger.Progress, why string) error {
	if t.budget == 0 && now.Best == nil {
		t.out.notice("the budget is 0, so nothing ran")
		return nil
	}
	t.out.notice(fmt.Sprintf("the search is over: %s (%s)", why, describeCounts(now)))
	if t.file.Options.Prune != "" && now.Curves == 0 && now.Complete > 0 {
		t.out.notice(fmt.Sprintf("warning: nothing could be pruned, as no trial reported %s at several values of %s", objectiveOf(t.file), t.file.Options.Prune))
	}
	return t.summarize(ctx, opened)
}

func describeCounts(p ledger.Progress) string {
	text := fmt.Sprint(p.Complete, " complete")
	if p.Pruned > 0 {
		text += fmt.Sprint(", ", p.Pruned, " pruned")
	}
	if p.Failed > 0 {
		text += fmt.Sprint(", ", p.Failed, " failed")
	}
	return text
}

func (t *tuning) summarize(ctx context.Context, opened *study.Study) error {
	if err := t.showFront(ctx, opened); err != nil {
		return err
	}
	best, err := recommend(ctx, t.out, t.file, opened)
	if errors.Is(err, lode.ErrInfeasible) { // That is the search's finding, and no fault of the run.
		t.out.notice(err.Error())
		if t.out.json {
			return writeJSON[*lode.Trial](t.out, nil)
		}
		return t.out.line("Nothing to recommend. Raise the budget, widen the bounds or loosen a constraint.")
	}
	if err != nil || t.out.json {
		return err
	}
	if err := t.out.columns(t.howToRun("best", best, "")...); err != nil {
		return err
	}
	return t.pointToSimplify(ctx, opened, best)
}

// howToRun gives the command lines of some settings. Their files are where they have been written or, with no such place, where a command of lode's would write them.
func (t *tuning) howToRun(verb string, trial lode.Trial, written writing) [][]string {
	rows := [][]string{{"To run it:"}}
	if workloads := t.file.Spec.Workloads(); workloads != nil {
		rows[0][0] = fmt.Sprintf("To run it on %s:", workloads[0])
	}
	if written == "" && len(t.command.Templates) > 0 {
		written = "best/"
		rows = append(rows, []string{"  " + commandLine(verb, t.file.Path, "--write", string(written))})
	}
	attempt := written.attempt(t.file, t.command, trial)
	if t.command.Dir != "" && t.command.Dir != "." || t.command.StageDir != "." { // The programs run in another folder.
		for name, path := range attempt.Files {
			attempt.Files[name], _ = filepath.Abs(path)
		}
	}
	if len(t.command.Setup) > 0 {
		rows = append(rows, []string{"  " + t.command.ReproduceSetup(attempt)})
	}
	return append(rows, []string{"  " + t.command.Reproduce(attempt)})
}

func (t *tuning) showFront(ctx context.Context, opened *study.Study) error {
	if len(t.file.Options.Objectives) == 1 || t.out.json {
		return nil
	}
	front, err := opened.Front(ctx)
	if errors.Is(err, lode.ErrInfeasible) {
		return nil
	} else if err != nil {
		return err
	}
	title := "Trade-offs:"
	if len(front) > shownOfFront {
		title = fmt.Sprintf("Trade-offs (%d of the %d that `lode front` lists):", shownOfFront, len(front))
		for i := range shownOfFront {
			front[i] = front[i*(len(front)-1)/(shownOfFront-1)]
		}
		front = front[:shownOfFront]
	}
	rows := frontRows(t.file, front)
	for _, row := range rows {
		row[0] = "  " + row[0]
	}
	return showFrontRows(t.out, t.file, front, append([][]string{{title}}, rows...))
}
