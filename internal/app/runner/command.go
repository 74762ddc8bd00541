// Package runner runs the tuned command once for each trial and reads its results.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/lode/lode"
)

// exitLost is EX_TEMPFAIL of sysexits.h: the point is not to blame, so try it again.
const exitLost = 75

// Command is a program to tune. Its methods may be called concurrently.
type Command struct {
	// Args is the program and its arguments. They and the values of Env may hold placeholders.
	Args []string
	// Env adds to lode's own environment.
	Env map[string]string
	// Dir is where the program runs. Left empty, it is the current folder.
	Dir string
	// Objectives names the results without which a trial fails.
	Objectives []string
	// Timeout fails a trial that runs for longer. 0 means no limit.
	Timeout time.Duration

	grace time.Duration // overrides defaultGrace
}

// Attempt is one run of a trial.
type Attempt struct {
	Trial, Slot int
	Params      lode.Params
}

// Outcome is how an attempt ended: with Results or with a Failure.
type Outcome struct {
	// Results has every objective, and only finite numbers.
	Results lode.Results
	// Failure says why there are no results.
	Failure string
	// Lost marks a failure that says nothing about the point, which is worth another attempt.
	Lost bool
	// ErrorOutput is the end of the program's standard error.
	ErrorOutput string
}

// Check refuses mistyped placeholders, and text that no program could be given.
// Its error is a [*lode.InputError] whose path starts with "command" or "env".
func (c Command) Check(space lode.Space) error {
	blank := Attempt{Params: lode.Params{}}
	for _, parameter := range space {
		blank.Params[parameter.Name] = lode.Value{}
	}
	placeholders := placeholdersOf(blank)
	for i, arg := range c.Args {
		if reason := placeholders.mistake(arg); reason != "" {
			return invalid(reason, "command", strconv.Itoa(i))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		reason := placeholders.mistake(c.Env[name])
		switch {
		case name == "" || strings.ContainsAny(name, "=\x00"):
			reason = `a variable's name cannot be empty, or hold "=" or a NUL character`
		case name == trialVariable || name == slotVariable || name == paramsVariable:
			reason = "lode sets this variable itself"
		}
		if reason != "" {
			return invalid(reason, "env", name)
		}
	}
	return nil
}

// Find checks that the program exists. One whose name depends on the trial passes unchecked.
func (c Command) Find() error {
	if len(c.Args) == 0 {
		return invalid(`there is no command to run; give one in the study file or after "--"`, "command")
	}
	if braced().MatchString(c.Args[0]) {
		return nil
	}
	if _, err := c.locate(c.Args[0]); err != nil {
		return invalid(err.Error(), "command", "0")
	}
	return nil
}

func invalid(reason string, path ...string) error {
	return &lode.InputError{Path: path, Reason: reason}
}

// locate returns the absolute path of a program: from PATH for a bare name, otherwise from Dir.
func (c Command) locate(program string) (string, error) {
	bare := filepath.Base(program) == program
	path := program
	if !bare && !filepath.IsAbs(program) {
		dir, err := filepath.Abs(c.Dir)
		if err != nil {
			return "", err
		}
		path = dir + string(filepath.Separator) + program // Join would cancel ".." against a symbolic link
	}
	found, err := exec.LookPath(path)
	if err == nil {
		return found, nil
	}

	cause := errors.Unwrap(err).Error()
	missing := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
	local, statErr := os.Stat(filepath.Join(c.Dir, program))
	switch {
	case bare && statErr == nil && !local.IsDir():
		cause = fmt.Sprintf("it is not on PATH; for the file of that name, write %q", "./"+program)
	case missing && strings.Contains(program, " "):
		cause = "there is no such program; no shell splits the command, so give each argument on its own"
	case missing && !bare:
		cause = "there is no file " + filepath.Clean(path)
	}
	return "", fmt.Errorf("cannot run %q: %s", program, cause)
}

// Run runs the command and waits until none of its processes is left.
// It returns an error only if ctx ended before the program did.
func (c Command) Run(ctx context.Context, attempt Attempt) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	cmd, err := c.prepare(attempt)
	if err != nil {
		return Outcome{Failure: err.Error()}, nil //nolint:nilerr // it fails the trial, not the study
	}
	reports := newReports(c.Objectives, attempt.Params)
	stdout, stderr := &lineReader{reports: reports}, &tail{}
	end, err := c.execute(ctx, cmd, stdout, stderr)
	if err != nil {
		return Outcome{Failure: "cannot start: " + err.Error(), Lost: isTransient(err)}, nil
	}
	stdout.endLine()

	outcome := Outcome{ErrorOutput: stderr.String()}
	switch {
	case end.interrupted:
		return Outcome{}, ctx.Err()
	case end.timedOut:
		outcome.Failure = "timed out after " + c.Timeout.String()
	case end.exit != nil:
		outcome.Failure = end.exit.Error()
		outcome.Lost = cmd.ProcessState.ExitCode() == exitLost
	default:
		outcome.Results, outcome.Failure = reports.results(end.measured)
	}
	return outcome, nil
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
	cmd.Env = slices.Concat(cmd.Environ(), env, attempt.variables())
	return cmd, nil
}

// isTransient reports whether a start failed for a reason that may pass.
func isTransient(err error) bool {
	errno, _ := errors.AsType[syscall.Errno](err)
	return slices.Contains([]syscall.Errno{syscall.EAGAIN, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE, syscall.ETXTBSY}, errno)
}
