package cli

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// writing is the flag --write: where a study's templates go, filled in. It is a folder, or for one template a file.
type writing string

func newWriting(command *cobra.Command, what string) *writing {
	return (*writing)(command.Flags().String("write", "", "fill in the study's template with "+what+", at this `path`; with several, a folder"))
}

// attempt returns a trial's, with its files there. Settings for all workloads get the first.
func (w writing) attempt(file studyfile.Study, command runner.Command, trial lode.Trial) runner.Attempt {
	attempt := command.In(string(w), runner.Attempt{Trial: max(trial.Number, 0), Params: maps.Clone(trial.Params)})
	if _, given := trial.Params[file.Spec.Workload()]; file.Spec.Workload() != "" && !given {
		attempt.Params[file.Spec.Workload()] = file.Spec.Workloads()[0]
	}
	if info, err := os.Stat(string(w)); len(attempt.Files) == 1 && w != "" && !os.IsPathSeparator(w[len(w)-1]) && (err != nil || !info.IsDir()) {
		for name := range attempt.Files {
			attempt.Files[name] = string(w)
		}
	}
	return attempt
}

// check refuses a study that has no template, and a place where a file of the study's would be lost.
func (w writing) check(file studyfile.Study, database string) error {
	if w == "" {
		return nil
	}
	command := file.Tuned()
	if len(command.TemplatePaths) == 0 {
		return invalid("--write", "the study has no `templates` to fill in; --json prints the settings")
	}
	own := append(slices.Collect(maps.Values(command.TemplatePaths)), file.Path, database)
	for _, path := range w.attempt(file, command, lode.Trial{Params: lode.Params{}}).Files {
		target, err := os.Stat(path)
		isTarget := func(other string) bool { info, err := os.Stat(other); return err == nil && os.SameFile(info, target) }
		if err == nil && (slices.ContainsFunc(own, isTarget) || isTableName(path)) {
			return invalid("--write", "%s may be one of the study's own files; name another", path)
		}
	}
	return nil
}

// write does nothing without the flag.
func (w writing) write(out *console, file studyfile.Study, database string, trial lode.Trial) error {
	if err := w.check(file, database); err != nil || w == "" {
		return err
	}
	command, err := file.Tuned().ReadTemplates(file.Space)
	if err != nil {
		return err
	}
	attempt := w.attempt(file, command, trial)
	paths := slices.Sorted(maps.Values(attempt.Files))
	if err := os.MkdirAll(filepath.Dir(paths[0]), 0o777); err != nil {
		return err
	}
	if err := command.WriteFiles(attempt); err != nil {
		return err
	}
	for _, path := range paths {
		out.notice("wrote " + path)
	}
	return nil
}

// writeTrial is write for a stored trial.
func (w writing) writeTrial(ctx context.Context, from *source, path string, opened *study.Study, number int) error {
	file, err := from.load(path)
	if err != nil {
		return err
	}
	trial, err := study.WithHistory(ctx, opened, func(h *study.History) (lode.Trial, error) { return h.Ledger.Find(number) })
	if err != nil {
		return err
	}
	return w.write(from.out, file, from.database(file), trial)
}
