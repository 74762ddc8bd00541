// Package runner runs the tuned command once for each trial and reads its results.
package runner

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spec"
)

// Command is a program to tune. Its methods may be called concurrently.
type Command struct {
	// Args is the program and its arguments. They and the values of Env may hold placeholders.
	Args []string
	// Setup runs before each attempt and Cleanup after it, with the same placeholders and Env, untimed.
	Setup, Cleanup []string
	// Env adds to lode's own environment.
	Env map[string]string
	// TemplatePaths names configuration files, each under the placeholder for an attempt's copy. [Command.ReadTemplates] sets Templates from it.
	TemplatePaths map[string]string
	Templates     []Template
	// Dir is where the program runs. Left empty, it is the current folder.
	Dir string
	// StageDir is where Setup and Cleanup run. Left empty, it is Dir.
	StageDir string
	// Parameters names every parameter. One that an attempt lacks is inactive, and
	// an argument or a variable that names it is left out.
	Parameters []string
	// Reals says how LODE_PARAMS spells them.
	Reals spec.Reals
	// Objectives and Required name the results without which a trial fails.
	Objectives, Required []string
	// Context names the parameters whose values the program may report, as results.
	Context []string
	// Patterns says how the results of these names are found, if not as the last name=value on standard output.
	Patterns map[string]Pattern
	// Step, unless empty, names the report that counts progress towards the first objective's final value.
	Step string
	// Database is the address of the study's database. Its password, like lode's other secrets, is hidden in all that is kept of the output.
	Database string
	// Timeout fails a trial that runs for longer. 0 means no limit.
	Timeout time.Duration

	grace time.Duration // overrides defaultGrace
}

// Check refuses mistyped placeholders, and text that no program could be given.
// Its error is a [*lode.InputError] whose path starts with "command", "setup", "cleanup", "env" or "templates".
func (c Command) Check(space lode.Space) error {
	for name := range c.TemplatePaths {
		if name == "trial" || name == "slot" || !nameLike().MatchString(name) || slices.ContainsFunc(space, func(p lode.Parameter) bool { return p.Name == name }) {
			return invalid("expected a name for its placeholder, such as config, that is neither a parameter's nor trial or slot", "templates", name)
		}
	}
	placeholders := c.blankPlaceholders(space)
	for _, program := range c.programs() {
		for i, arg := range program.args {
			if reason := placeholders.mistake(arg); reason != "" {
				return invalid(reason, program.key, strconv.Itoa(i))
			}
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

func (c Command) blankPlaceholders(space lode.Space) placeholders {
	blank := Attempt{Params: lode.Params{}}
	for _, parameter := range space {
		blank.Params[parameter.Name] = lode.Value{}
	}
	return placeholdersOf(c.In("", blank))
}

// Ready returns the command with its templates read. It refuses what would fail trials on any machine.
func (c Command) Ready(space lode.Space) (_ Command, err error) {
	if err := cmp.Or(c.Check(space), c.checkFlags(space)); err != nil {
		return c, err
	}
	if c, err = c.ReadTemplates(space); err != nil {
		return c, err
	}
	return c, c.checkTemplatesAreUsed()
}

// Find checks that the programs exist, and can take the values that a space lists. One whose name depends on the trial passes
// unchecked, and so does a path that Setup may yet build.
func (c Command) Find(space ...lode.Parameter) error {
	if len(c.Args) == 0 {
		return invalid(`there is no command to run; give one in the study file or after "--"`, "command")
	}
	for _, program := range c.programs() {
		if len(program.args) == 0 || braced().MatchString(program.args[0]) {
			continue
		}
		if len(c.Setup) > 0 && program.key != "setup" && !isBare(program.args[0]) {
			continue
		}
		path, err := program.runner.locate(program.args[0])
		if program.runner.Args = program.args; err == nil && isBatchFile(runtime.GOOS, path) {
			err = program.runner.checkBatchValues(space)
		}
		if err != nil {
			return invalid(err.Error(), program.key, "0")
		}
	}
	return nil
}

// program is one of the three that an attempt runs, under its key in a study file.
type program struct {
	key    string
	args   []string
	runner Command
}

func (c Command) programs() []program {
	return []program{{"command", c.Args, c}, {"setup", c.Setup, c.beside()}, {"cleanup", c.Cleanup, c.beside()}}
}

func invalid(reason string, path ...string) error {
	return &lode.InputError{Path: path, Reason: reason}
}

func isBare(program string) bool { return filepath.Base(program) == program }

// locate returns the absolute path of a program: from PATH for a bare name, otherwise from Dir.
func (c Command) locate(program string) (string, error) {
	bare := isBare(program)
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
