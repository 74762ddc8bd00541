package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os/exec"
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
}

// Run runs the setup, the command and the cleanup, and waits until none of their processes is left.
// It returns an error only if ctx ended before the program did.
func (c Command) Run(ctx context.Context, attempt Attempt) (outcome Outcome, err error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	if len(c.Cleanup) > 0 {
		defer func() { outcome.CleanupFailure = c.cleanUp(ctx, attempt) }()
	}
	if len(c.Setup) > 0 {
		if outcome, _, err = c.beside().stage(ctx, c.Setup, 0, attempt, io.Discard, io.Discard); err != nil {
			return Outcome{}, err
		} else if outcome.Failure != "" {
			outcome.Failure, outcome.Lost = "setup: "+outcome.Failure, true
			return outcome, nil
		}
	}
	return c.measure(ctx, attempt)
}

func (c Command) measure(ctx context.Context, attempt Attempt) (Outcome, error) {
	running, prune := context.WithCancel(ctx)
	defer prune()
	reports := newReports(c, attempt.Params)
	if c.Step != "" {
		reports.follower = &follower{step: c.Step, shouldPrune: attempt.ShouldPrune, prune: prune, curves: map[string][]ledger.Interim{}}
	}
	stdout, stderr := &lineReader{reports: reports}, &lineReader{reports: reports, stderr: true}
	outcome, measured, err := c.stage(running, c.Args, c.Timeout, attempt, stdout, stderr)
	if ctx.Err() != nil && err != nil {
		return Outcome{}, ctx.Err()
	}
	if err != nil { // Had it ended by itself, its last word would stand.
		pruned := reports.follower.pruned
		outcome.Pruned, outcome.Results, outcome.Text, outcome.Curves = true, reports.withMeasured(pruned.Results, measured), pruned.Text, pruned.Curves
		return outcome, nil
	}
	stdout.endLine()
	stderr.endLine()
	reports.storeContext(c.Context)
	if outcome.Text = reports.words; reports.follower != nil && len(reports.follower.curves) > 0 {
		outcome.Curves = reports.follower.curves
	}
	if outcome.Failure == "" {
		outcome.Results, outcome.Failure = reports.results(measured)
	}
	maps.DeleteFunc(outcome.Text, func(name, _ string) bool { _, isNumber := outcome.Results[name]; return isNumber })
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
		return outcome.Failure + ": " + excerpt(outcome.ErrorOutput)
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
	var output, errorOutput tail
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
