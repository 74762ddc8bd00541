package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/store"
)

func newCopy(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "copy STUDY --to DATABASE",
		Short: "Copy a study to another database",
		Long: `Copy a study, with its seed, trials, output and corrections, from the database that --db names
to another, all or nothing. Either may be an SQLite file or a PostgreSQL server. Nothing is overwritten.`,
		Example: `  lode copy study.yaml --to postgres://lode@db.example.org/lode
  lode copy study.yaml --db postgres://lode@db.example.org/lode --to study.db`,
		Args: expectArgs(1, 1, "a study file"),
	}
	from := newPlace(command, out)
	to := command.Flags().String("to", "", "the other `database`: a path, or a postgres:// address")
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		if *to == "" {
			return invalid("--to", "name the database to copy to")
		}
		file, err := from.loadOutline(args[0])
		if err != nil {
			return err
		}
		var dump store.Dump
		err = withDatabase(ctx, out, store.OpenExisting, from.database(file), func(db *store.Store) (err error) {
			dump, err = db.Dump(ctx, file.Name)
			return err
		})
		if errors.Is(err, store.ErrNotFound) {
			return invalid("--db", "%s, so there is nothing to copy", from.describeAbsence(file))
		} else if err != nil {
			return err
		}
		if err := withDatabase(ctx, out, store.Open, *to, func(db *store.Store) error { return db.Restore(ctx, dump) }); err != nil {
			return err
		}
		if dump.Running > 0 {
			out.notice(fmt.Sprintf("warning: the copy will not get the results of %s, and runs each again", counted(dump.Running, "running trial")))
		}
		if out.json {
			return writeJSON(out, map[string]int{"trials": dump.Trials})
		}
		return out.line(fmt.Sprintf("Copied %s to %s", counted(dump.Trials, "trial"), store.Describe(*to)))
	})
	return command
}
