package cli

import (
	"fmt"
	"path/filepath"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/studyfile"
)

// compose returns the study of a one-line run.
func (t *tuning) compose(path string, command []string) (file studyfile.Study, isNew bool, err error) {
	if filepath.Dir(path) != "." {
		return file, false, invalid(path, "with --param the study file goes in the current folder, where its command runs")
	}
	if t.line.Command, t.line.Budget = command, lode.DefaultBudget; t.to.flags.Changed("budget") {
		t.line.Budget = t.budget
	}
	if t.to.flags.Changed("seed") {
		t.line.Seed = &t.to.seed
	}
	if file, isNew, err = t.line.compose(path); err != nil {
		return file, false, err
	}
	if t.to.flags.Changed("confirm") {
		file.Confirm = t.line.Confirm
	}
	file, err = t.to.override(file)
	return file, isNew, err
}

// save writes the study file of a one-line run, if it is new, and says where the study is.
func (t *tuning) save(isNew bool) error {
	for _, name := range t.command.Unused() {
		t.out.notice(fmt.Sprintf("warning: the command has no {%s}, so it learns that parameter only from LODE_PARAMS", name))
	}
	verb := "this is the study in"
	if isNew {
		verb = "wrote the study to"
		if err := createFile(t.file.Path, []byte(t.file.Source)); err != nil {
			return err
		}
	}
	t.out.notice(fmt.Sprintf("%s %s; its trials go to %s", verb, t.file.Path, store.Describe(t.to.database(t.file))))
	return nil
}
