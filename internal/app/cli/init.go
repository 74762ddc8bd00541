package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

// drafting is one call of `lode init`.
type drafting struct {
	out   *console
	from  string
	sheet string
	// descriptors holds each PARAMETER=TABLE.
	descriptors []string
	aims
}

func newInit(out *console) *cobra.Command {
	d := &drafting{out: out}
	command := &cobra.Command{
		Use:   "init [STUDY] [--from RESULTS]",
		Short: "Write a commented study file",
		Long: `Write a commented study file to edit, by default study.yaml. No file is ever overwritten.

With --from, the study is drafted from a table of results: its ranges, levels and
categories, and the objective, which is guessed unless a flag names it.`,
		Example: `  lode init
  lode init compiler.yaml
  lode init --from results.xlsx --maximize "Yield (%)"
  lode init --from results.csv --descriptors ligand=ligands.csv`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return d.write(append(args, "study.yaml")[0]) },
	}
	flags := command.Flags()
	flags.StringVar(&d.from, "from", "", "draft the study from this `table` (CSV, TSV or xlsx)")
	flags.StringVar(&d.sheet, "sheet", "", "with --from, read the workbook's sheet of this `name`")
	flags.StringArrayVar(&d.descriptors, "descriptors", nil, "with --from, describe a parameter's categories by a table: `PARAMETER=TABLE`; may be repeated")
	d.addFlags(flags, "column")
	return command
}

func (d *drafting) write(path string) error {
	extension := filepath.Ext(path)
	if isTableName(path) {
		return invalid(path, "that is a table's name; to draft a study from a table, use --from")
	}
	if extension != ".yaml" && extension != ".yml" {
		return invalid(path, "expected the name of a file that ends in .yaml")
	}
	content, remarks, err := d.compose(strings.TrimSuffix(filepath.Base(path), extension), filepath.Dir(path))
	if err != nil {
		return err
	}
	if err := createFile(path, content); err != nil {
		return err
	}
	for _, remark := range remarks {
		d.out.notice(remark)
	}
	switch {
	case d.out.json:
		return writeJSON(d.out, map[string]string{"path": path})
	case d.from == "":
		return d.out.line(fmt.Sprintf("Wrote %s. Edit it, then: %s", path, commandLine("run", path)))
	default:
		return d.out.line(fmt.Sprintf("Wrote %s. Check it, then: %s", path, commandLine("suggest", path, d.from, "-n", "8", "--append")))
	}
}

// commandLine returns a call of lode that can be pasted into a shell.
func commandLine(args ...string) string {
	return runner.Command{Args: append([]string{"lode"}, args...)}.Reproduce(runner.Attempt{})
}

func (d *drafting) compose(name, folder string) (content []byte, remarks []string, err error) {
	objectives := d.objectives()
	if len(objectives) == 0 {
		objectives = []lode.Objective{{}} // to be guessed
	}
	objective := objectives[0]
	switch {
	case d.from == "" && objective.Name != "":
		return nil, nil, invalid("--from", "give the table that has the column %q", objective.Name)
	case d.from == "" && d.descriptors != nil:
		return nil, nil, invalid("--from", "give the table of results whose categories --descriptors describes")
	case d.from == "" && d.sheet != "":
		return nil, nil, invalid("--from", "give the workbook that has the sheet %q", d.sheet)
	case d.from == "":
		return studyfile.Template(name), nil, nil
	}
	file, err := table.Load(d.from)
	if err != nil {
		return nil, nil, err
	}
	draft, err := file.Describe(d.sheet, objective, objectives[1:]...)
	if err != nil {
		return nil, nil, err
	}
	if draft.Candidates != "" {
		if draft.Candidates, err = table.PathFrom(folder, d.from); err != nil {
			return nil, nil, err
		}
	}
	for _, given := range d.descriptors {
		parameter, path, named := strings.Cut(given, "=")
		if !named {
			return nil, nil, invalid("--descriptors", "expected PARAMETER=TABLE, such as ligand=ligands.csv, but got %q", given)
		}
		if err := draft.Attach(parameter, path, folder); err != nil {
			return nil, nil, err
		}
	}
	content, err = studyfile.FromDraft(name, draft)
	return content, draft.Remarks, err
}

func createFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case errors.Is(err, fs.ErrExist):
		return invalid(path, "it exists already, and was left as it is; name another file")
	case errors.Is(err, fs.ErrNotExist):
		return invalid(path, "its folder does not exist")
	case err != nil:
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
