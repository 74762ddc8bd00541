package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spell"
)

func explainFlag(command *cobra.Command, err error) error {
	if wrong, ok := errors.AsType[*pflag.InvalidValueError](err); ok && strings.HasPrefix(wrong.GetFlag().Value.Type(), "int") {
		return invalid("--"+wrong.GetFlag().Name, "expected a whole number, not %q", wrong.GetValue())
	}
	if args := command.Flags().Args(); command.Name() == "run" && len(args) > 1 { // The flag is the tuned command's.
		return checkRunArgs(command, args)
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	name := unknown.GetSpecifiedName()
	var known []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, spell.Hint("--"+name, known))
}

// refuseMissingValues keeps a shell variable that is not set from passing for a flag left out,
// and the next flag from passing for a value.
func refuseMissingValues(flags *pflag.FlagSet) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		switch value := flag.Value.String(); {
		case (value == "" || value == `[""]` || value == "[]") && flag.Name != "failed":
			err = invalid("--"+flag.Name, "its value is empty")
		case strings.HasPrefix(value, "--") && flags.Lookup(value[2:]) != nil:
			err = invalid("--"+flag.Name, "expected a value, not the flag %s", value)
		}
	})
	return err
}

// invalid returns an error that ends in exit status 2.
func invalid(place, format string, args ...any) error {
	return &lode.InputError{Path: []string{place}, Reason: fmt.Sprintf(format, args...)}
}

// expectArgs accepts from fewest to most arguments, and otherwise says what was expected.
func expectArgs(fewest, most int, expected string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) < fewest || len(args) > most {
			return fmt.Errorf("expected %s, but got %s", expected, counted(len(args), "argument"))
		}
		return nil
	}
}

func checkRange(flag string, value, low, high int) error {
	if value < low || value > high {
		return invalid(flag, "must be from %d to %d, not %d", low, high, value)
	}
	return nil
}
