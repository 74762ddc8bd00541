package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/study"
)

func newImport(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "import STUDY RESULTS",
		Short: "Add earlier results to the database",
		Long: `Add the rows of a table to the database, all or none. RESULTS is CSV, TSV or xlsx, the JSON
of "lode trials", or the CSV of Optuna's trials_dataframe().

Rows that are stored already are passed over, so a table may be imported again as it grows.
Repeated rows stay, as replicates. A row at the point of a pending trial gives it its result.`,
		Example: `  lode import study.yaml results.xlsx
  lode import study.yaml optuna.csv --json`,
		Args: expectArgs(2, 2, "a study file and a table of results"),
	}
	to := newDestination(command, out)
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		file, err := to.load(args[0])
		if err != nil {
			return err
		}
		rows, err := readResults(out, args[1], file)
		if err != nil {
			return err
		}
		check, err := importer.Check(study.DefinitionOf(file))
		for i := 0; i < len(rows) && err == nil; i++ {
			rows[i], err = check(rows[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", args[1], err)
		}
		return to.withBegun(ctx, file, nil, func(opened *study.Study) error {
			imported, err := importer.Import(ctx, opened, rows)
			if err != nil {
				return err
			}
			return printImported(out, args[1], imported)
		})
	})
	return command
}

func printImported(out *console, path string, imported importer.Imported) error {
	if imported.Contradicting > 0 {
		out.notice(fmt.Sprintf("note: added %s with the settings of a stored trial but another outcome. "+
			"If a stored one was a mistake, set it aside with `lode tell STUDY NUMBER --cancel --correct`",
			counted(imported.Contradicting, "replicate")))
	}
	if out.json {
		return writeJSON(out, imported)
	}
	return out.line(fmt.Sprintf("%s: %s added, %d updated, %d stored already",
		path, counted(imported.Added, "trial"), imported.Updated, imported.Unchanged))
}
