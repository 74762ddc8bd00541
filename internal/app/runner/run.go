package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

const (
	// exitLost is EX_TEMPFAIL of sysexits.h: the point is not to blame, so try it again.
	exitLost = 75
	// cleanupPatience is how long Cleanup may go on once lode has been told to stop.
	cleanupPatience = 30 * time.Second
)

// Attempt is one run of a trial.
type Attempt struct {
	Trial, Slot int
	Params      lode.Params
	// Files holds the path of its copy of each template, which [Command.Run] makes.
	Files map[string]string
	// Units holds those in which the study has its results so far.
	Units Units
	// ShouldPrune, unless nil, is shown the curves at each new step, and ends the attempt by returning true. It must not keep them.
	ShouldPrune func(curves map[string][]ledger.Interim) bool
}

// Outcome is how an attempt ended: with Results, with a Failure, or Pruned.
type Outcome struct {
	// Results has every objective and required result, and only finite numbers.
	// Those of a pruned attempt are its last reports, and what lode had measured of it.
	Results lode.Results
	// Text holds the reports that are no numbers.
	Text map[string]string
	// Failure says why there are no results.
	Failure string
	// Line is the command line that failed, with no secret in it.
	Line string
	// Lost marks a failure that says nothing about the point, which is worth another attempt.
	Lost bool
	// Pruned means that ShouldPrune ended the attempt.
	Pruned bool
	// Curves holds the reports of each objective and required result by rising step, if the command has a Step.
	Curves map[string][]ledger.Interim
	// Output and ErrorOutput are the ends of standard output and error: the program's, or a failed setup's.
	Output, ErrorOutput string
	// CleanupFailure says what went wrong afterwards, which leaves the outcome as it is.
	CleanupFailure string
	// Warnings are about how the results were read. Their words are the same for every trial.
	Warnings []string

	// units holds that of each result which has one. Text has their names.
	units map[string]unit
}

// Run runs the setup, the command and the cleanup, and waits until none of their processes is left.
// It returns an error only if ctx ended before the program did.
func (c Command) Run(ctx context.Context, attempt Attempt) (outcome Outcome, err error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if len(c.Templates) > 0 {
		var folder string
		attempt, folder, err = c.withFiles(attempt)
		defer func() { _ = os.RemoveAll(folder) }()
		if err != nil { // Unless a value is at fault, the disk is.
			return Outcome{Failure: err.Error(), Lost: !errors.Is(err, lode.ErrInvalid)}, nil // It fails the trial, not the study.
		}
	}
	if len(c.Cleanup) > 0 {
		defer func() { outcome.CleanupFailure = c.cleanUp(ctx, attempt) }()
	}
	if len(c.Setup) > 0 {
		if outcome, _, err = c.beside().stage(ctx, c.Setup, 0, attempt, io.Discard, io.Discard); err != nil {
			return Outcome{}, err
		} else if outcome.Failure != "" {
			outcome.Failure, outcome.Lost, outcome.Line = "setup: "+outcome.Failure, true, c.secrets().hide(c.ReproduceSetup(attempt))
			return outcome, nil
		}
	}
	if outcome, err = c.measure(ctx, attempt); outcome.Failure != "" {
		outcome.Line = c.secrets().hide(c.Reproduce(attempt))
	}
	return outcome, err
}

func (c Command) measure(ctx context.Context, attempt Attempt) (Outcome, error) {
	running, prune := context.WithCancel(ctx)
	defer prune()
	reports := newReports(c, attempt)
	if c.Step != "" {
		reports.follower = &follower{step: c.Step, shouldPrune: attempt.ShouldPrune, prune: prune, settled: attempt.Units, curves: map[string][]ledger.Interim{}}
	}
	stdout, stderr := &lineReader{reports: reports}, &lineReader{reports: reports, stderr: true}
	backlogs := []*backlog{newBacklog(stdout), newBacklog(stderr)}
	ended, measured, err := c.stage(running, c.Args, c.Timeout, attempt, backlogs[0], backlogs[1])
	var abandon <-chan struct{}
	if err != nil {
		abandon = running.Done()
	}
	for _, b := range backlogs {
		b.close(abandon)
	}
	if ctx.Err() != nil && err != nil {
		return Outcome{}, ctx.Err()
	}
	var outcome Outcome
	if err != nil { // Had it ended by itself, its last word would stand.
		outcome = reports.withMeasured(*reports.follower.pruned, measured)
		outcome.Pruned, outcome.Output, outcome.ErrorOutput = true, ended.Output, ended.ErrorOutput
		return outcome, nil
	}
	stdout.endLine()
	stderr.endLine()
	if ended.Failure != "" {
		outcome, outcome.Text = ended, reports.words()
	} else {
		outcome = reports.conclude(measured, attempt.Units)
		outcome.Output, outcome.ErrorOutput = ended.Output, ended.ErrorOutput
	}
	if reports.follower != nil && len(reports.follower.curves) > 0 {
		outcome.Curves = reports.follower.curves
	}
	if e := reports.byName[wallSeconds]; e != nil && e.line == 0 && (backlogs[0].stalled+backlogs[1].stalled).Seconds() > measured[wallSeconds]/100 {
		outcome.Warnings = append(outcome.Warnings, "the program printed faster than lode reads, so wall_seconds includes some waiting; send its bulk output to a file")
	}
	return outcome, nil
}

func (c Command) cleanUp(ctx context.Context, attempt Attempt) (failure string) {
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(cleanupPatience, cancel) })()
	outcome, _, err := c.beside().stage(patient, c.Cleanup, 0, attempt, io.Discard, io.Discard)
	switch {
	case err != nil:
		return "it was still running " + cleanupPatience.String() + " after the interruption"
	case outcome.Failure != "" && outcome.ErrorOutput != "":
		return outcome.Failure + ": " + c.secrets().excerpt(outcome.ErrorOutput)
	default:
		return outcome.Failure
	}
}

// beside returns the command as it runs Setup and Cleanup.
func (c Command) beside() Command {
	c.Dir = cmp.Or(c.StageDir, c.Dir)
	return c
}

// stage runs one program, and returns what lode measured of it. An error means that ctx ended first.
func (c Command) stage(ctx context.Context, args []string, timeout time.Duration, attempt Attempt, stdout, stderr io.Writer) (Outcome, lode.Results, error) {
	c.Args, c.Timeout = args, timeout
	cmd, err := c.prepare(attempt)
	if err != nil {
		return Outcome{Failure: err.Error()}, nil, nil //nolint:nilerr // it fails the trial, not the study
	}
	secrets := c.secrets()
	output, errorOutput := tail{secrets: secrets}, tail{secrets: secrets}
	end, err := c.execute(ctx, cmd, io.MultiWriter(stdout, &output), io.MultiWriter(stderr, &errorOutput))
	if err != nil {
		return Outcome{Failure: "cannot start: " + err.Error(), Lost: isTransient(err)}, nil, nil
	}
	outcome := Outcome{Output: output.summary(), ErrorOutput: errorOutput.String()}
	switch {
	case end.interrupted:
		return outcome, end.measured, ctx.Err()
	case end.timedOut:
		outcome.Failure = "timed out after " + timeout.String()
	case end.exit != nil:
		outcome.Failure = end.exit.Error()
		outcome.Lost = cmd.ProcessState.ExitCode() == exitLost
	}
	return outcome, end.measured, nil
}

func (c Command) prepare(attempt Attempt) (*exec.Cmd, error) {
	args, env := c.expand(attempt)
	if len(args) == 0 {
		return nil, errors.New("the command is empty")
	}
	path, err := c.locate(args[0])
	if err == nil && isBatchFile(runtime.GOOS, path) {
		err = c.checkBatch(attempt)
	}
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: path, Args: args, Dir: c.Dir}
	cmd.Env = slices.Concat(cmd.Environ(), env, c.variables(attempt))
	return cmd, nil
}

// isTransient reports whether a start failed for a reason that may pass.
func isTransient(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains([]syscall.Errno{syscall.EAGAIN, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.ETXTBSY}, errno)
}
