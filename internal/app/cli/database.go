package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// withDatabase calls use with the database that open gives, and closes it.
func withDatabase(ctx context.Context, out *console, open func(context.Context, string) (*store.Store, error), place string, use func(*store.Store) error) error {
	db, err := open(ctx, place)
	if err != nil {
		return err
	}
	db.Notice = out.notice
	return errors.Join(use(db), db.Close())
}

// withStored calls use with a study from the database. It returns [store.ErrNotFound], and
// creates nothing, if there is none.
func (s *source) withStored(ctx context.Context, file studyfile.Study, use func(*study.Study) error) error {
	return withDatabase(ctx, s.out, store.OpenExisting, s.database(file), func(db *store.Store) error {
		definition := study.DefinitionOf(file)
		definition.Database = s.database(file)
		opened, err := study.Read(ctx, db, definition)
		if err != nil {
			return err
		}
		return use(opened)
	})
}

func (s *source) describeAbsence(file studyfile.Study) string {
	return fmt.Sprintf("the study %q has no trials in %s yet", file.Name, store.Describe(s.database(file)))
}

// destination is the source of a command that adds trials, and so has to decide about edits.
type destination struct {
	*source
	keep, fresh bool
}

func newDestination(command *cobra.Command, out *console) *destination {
	d := &destination{source: newSource(command, out)}
	d.flags.BoolVar(&d.keep, "continue", false, "keep the stored trials although the command, setup, env, templates or results changed, or a parameter is gone")
	d.flags.BoolVar(&d.fresh, "fresh", false, "archive the stored trials and start again")
	return d
}

// withBegun calls use with a study that takes new trials, in a database that it creates if need
// be. command is what will give their results, or nil if lode does not run it.
func (d *destination) withBegun(ctx context.Context, file studyfile.Study, command *runner.Command, use func(*study.Study) error) error {
	onEdit := study.Refuse
	switch {
	case d.keep && d.fresh:
		return invalid("--fresh", "cannot be combined with --continue")
	case d.keep:
		onEdit = study.Continue
	case d.fresh:
		onEdit = study.Fresh
	}
	definition := study.DefinitionOf(file)
	definition.Command, definition.Database = command, d.database(file)
	return withDatabase(ctx, d.out, store.Open, d.database(file), func(db *store.Store) error {
		opened, err := study.Begin(ctx, db, definition, onEdit)
		if err != nil {
			return err
		}
		return use(opened)
	})
}

// showWarnings says what edits of a study keep from its model.
func showWarnings(ctx context.Context, out *console, opened *study.Study) error {
	warnings, err := opened.Warnings(ctx)
	for _, warning := range warnings {
		out.notice("warning: " + warning)
	}
	return err
}
