package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

// source holds the flags that say where a study's trials are, and that override its file.
type source struct {
	flags  *pflag.FlagSet
	db     string
	seed   int64
	policy string
}

func newSource(command *cobra.Command) *source {
	s := &source{flags: command.Flags()}
	s.flags.StringVar(&s.db, "db", "", "the database's `path` (default $LODE_DB, or NAME.db beside NAME.yaml)")
	s.flags.Int64Var(&s.seed, "seed", 0, "override the study file's seed")
	s.flags.StringVar(&s.policy, "policy", "", "override the study file's policy with this `name`")
	return s
}

// load reads a study file and applies the flags to it.
func (s *source) load(path string) (studyfile.Study, error) {
	file, err := studyfile.Load(path)
	if err != nil {
		return file, err
	}
	if s.flags.Changed("db") && s.db == "" {
		return file, invalid("--db", "the path is empty")
	}
	if s.flags.Changed("seed") {
		file.Seed = &s.seed
	}
	if s.flags.Changed("policy") {
		return file.WithPolicy(s.policy)
	}
	return file, nil
}

func (s *source) databasePath(file studyfile.Study) string {
	return cmp.Or(s.db, os.Getenv("LODE_DB"), strings.TrimSuffix(file.Path, filepath.Ext(file.Path))+".db")
}

func definitionOf(file studyfile.Study) study.Definition {
	return study.Definition{Name: file.Name, Space: file.Space, Options: file.Options, Seed: file.Seed, Command: file.Command}
}

func objectiveOf(file studyfile.Study) string { return file.Options.Objectives[0].Name }

// budgetOf is the study file's budget, or the default.
func budgetOf(file studyfile.Study) int {
	if file.Budget == nil {
		return lode.DefaultBudget
	}
	return *file.Budget
}

// query is the body of a command that reads a study and changes nothing.
type query func(ctx context.Context, file studyfile.Study, opened *study.Study) error

// asQuery completes a command whose arguments are STUDY [RESULTS].
func asQuery(command *cobra.Command, out *console, body query) *cobra.Command {
	from := newSource(command)
	command.Args = func(_ *cobra.Command, args []string) error {
		if len(args) < 1 || len(args) > 2 {
			return fmt.Errorf("expected a study file and at most one table of results, but got %s", counted(len(args), "argument"))
		}
		return nil
	}
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		file, err := from.load(args[0])
		if err != nil {
			return err
		}
		file.Options.Budget = budgetOf(file)
		if len(args) == 1 {
			return from.queryDatabase(ctx, out, file, body)
		}
		if from.db != "" {
			return invalid("--db", "a command that is given a table of results uses no database")
		}
		trials, err := table.ReadResults(args[1], file.Space, objectiveOf(file))
		if err != nil {
			return err
		}
		return body(ctx, file, study.FromTrials(definitionOf(file), trials))
	})
	return command
}

// queryDatabase takes a study that has never run for one with no trials.
func (s *source) queryDatabase(ctx context.Context, out *console, file studyfile.Study, body query) (err error) {
	path := s.databasePath(file)
	var opened *study.Study
	db, err := store.OpenExisting(ctx, path)
	if err == nil {
		defer func() { err = errors.Join(err, db.Close()) }()
		opened, err = study.Read(ctx, db, definitionOf(file))
	}
	if errors.Is(err, store.ErrNotFound) {
		out.notice(fmt.Sprintf("the study %q has no trials in %s yet", file.Name, path))
		opened, err = study.FromTrials(definitionOf(file), nil), nil
	}
	if err != nil {
		return err
	}
	return body(ctx, file, opened)
}
