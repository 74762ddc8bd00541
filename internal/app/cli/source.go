package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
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
	out          *console
	flags        *pflag.FlagSet
	db           string
	seed         int64
	policy       string
	sheet        string
	given, where []string
}

// newPlace is newSource for a command that chooses no trial.
func newPlace(command *cobra.Command, out *console) *source {
	s := &source{out: out, flags: command.Flags()}
	s.flags.StringVar(&s.db, "db", "", "the `database`: a path, or a postgres:// address (default $LODE_DB, or NAME.db beside NAME.yaml)")
	return s
}

func newSource(command *cobra.Command, out *console) *source {
	s := newPlace(command, out)
	s.flags.Int64Var(&s.seed, "seed", 0, "override the study file's seed")
	s.flags.StringVar(&s.policy, "policy", "", "override the study file's policy with this `name`")
	if strings.Contains(command.Use, "RESULTS") {
		s.flags.StringVar(&s.sheet, "sheet", "", "read the sheet of this `name` from a workbook of results")
	}
	return s
}

// load reads a study file and applies the flags to it.
func (s *source) load(path string) (studyfile.Study, error) {
	if err := checkStudyPath(path); err != nil {
		return studyfile.Study{}, err
	}
	file, err := studyfile.Load(path)
	if err != nil {
		return file, err
	}
	return s.override(file)
}

// loadOutline reads a study file for a command that needs no optimiser, and so no candidates.
func (s *source) loadOutline(path string) (studyfile.Study, error) {
	if err := checkStudyPath(path); err != nil {
		return studyfile.Study{}, err
	}
	file, err := studyfile.LoadOutline(path)
	s.out.reals = file.Reals
	return file, err
}

func (s *source) override(file studyfile.Study) (_ studyfile.Study, err error) {
	s.out.reals = file.Reals
	if s.flags.Changed("seed") {
		file.Seed = &s.seed
	}
	file.Measures.Sheet = cmp.Or(s.sheet, file.Measures.Sheet)
	if s.flags.Changed("policy") {
		if file, err = file.WithPolicy(s.policy); err != nil {
			return file, err
		}
	}
	if len(s.given)+len(s.where) == 0 {
		return file, nil
	}
	given, err := file.ParseGiven("--given", s.given)
	if err != nil {
		return file, err
	}
	return file.Narrowed(given, s.where)
}

// checkStudyPath names what is often given in place of a study file.
func checkStudyPath(path string) error {
	switch {
	case isTableName(path):
		return invalid(path, "expected a study file first, not a table; `lode init --from` drafts one")
	case filepath.Ext(path) == ".db", store.IsServer(path):
		return invalid(store.Describe(path), "expected a study file, not a database; --db names one of those")
	case filepath.Ext(path) == "" && !isFile(path) && isFile(path+".yaml"):
		return invalid(path, "not a study file; did you mean %q?", path+".yaml")
	default:
		return nil
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// database may hold a password: show it through [store.Describe].
func (s *source) database(file studyfile.Study) string {
	return cmp.Or(s.db, os.Getenv("LODE_DB"), strings.TrimSuffix(file.Path, filepath.Ext(file.Path))+".db")
}

// objectiveOf names the first objective.
func objectiveOf(file studyfile.Study) string { return file.Options.Objectives[0].Name }

// resultNames returns the objectives, and then the other results that the study names.
func resultNames(file studyfile.Study) (names []string) {
	for _, objective := range file.Options.Objectives {
		names = append(names, objective.Name)
	}
	for _, name := range slices.Concat(file.Measures.Objectives, file.Measures.Others, file.Measures.Derived) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func readResults(out *console, path string, file studyfile.Study) ([]lode.Trial, error) {
	trials, err := table.ReadResults(path, file.Space, file.Measures, file.Edits()...)
	warnOfRows(out, path, file.Space, trials)
	return trials, err
}

// isTableName reports whether a path ends as that of a table of results does.
func isTableName(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(path)))
}

// query is the body of a command that reads a study and changes nothing.
type query func(ctx context.Context, file studyfile.Study, opened *study.Study) error

// asQuery completes a command whose arguments are STUDY [RESULTS].
func asQuery(command *cobra.Command, out *console, body query) *cobra.Command {
	return newSource(command, out).asQuery(command, body)
}

// asQuery is the function of that name for a source that has further flags. With --given, it says which context is assumed.
func (s *source) asQuery(command *cobra.Command, body query) *cobra.Command {
	command.Args = checkQueryArgs
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		return s.query(ctx, s.out, args, func(ctx context.Context, file studyfile.Study, opened *study.Study) error {
			if s.flags.Lookup("given") != nil {
				if err := showContext(ctx, s.out, opened); err != nil {
					return err
				}
			}
			return body(ctx, file, opened)
		})
	})
	return command
}

var checkQueryArgs = expectArgs(1, 2, "a study file and at most one table of results")

// loadForQuery loads the study file of the arguments STUDY [RESULTS].
func (s *source) loadForQuery(args []string) (studyfile.Study, error) {
	if len(args) > 1 && s.db != "" {
		return studyfile.Study{}, invalid("--db", "a command that is given a table of results uses no database")
	}
	if len(args) == 1 && s.sheet != "" {
		return studyfile.Study{}, invalid("--sheet", "give the workbook of results after the study file")
	}
	return s.load(args[0])
}

func (s *source) query(ctx context.Context, out *console, args []string, body query) error {
	file, err := s.loadForQuery(args)
	if err != nil {
		return err
	}
	use := func(opened *study.Study) error {
		if err := showWarnings(ctx, out, opened); err != nil {
			return err
		}
		return body(ctx, file, opened)
	}
	if len(args) > 1 {
		trials, err := readResults(out, args[1], file)
		if err != nil {
			return err
		}
		return use(studyOfTable(file, args[1], trials))
	}
	if err := s.withStored(ctx, file, use); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	out.notice(s.describeAbsence(file))
	return use(study.FromTrials(study.DefinitionOf(file), nil))
}
