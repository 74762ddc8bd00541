package stdio

import (
	"cmp"
	"context"
	"errors"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/report"
	"github.com/lode/lode/internal/app/server"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

type opening struct {
	// Folder is where relative paths start.
	Folder string
	// File is the study file, and Source its text. Either will do.
	File, Source string
	// With no DB, the trials go to a temporary database: the one named, if that is still in use.
	DB, Temporary string
	// Seed is for a study that states none and is not yet stored.
	Seed   *int64
	OnEdit string `json:"on_edit"`
}

// description has what the client shows of a study, and what it needs to open the same one again.
type description struct {
	Name       string   `json:"name"`
	Objectives []string `json:"objectives"`
	Parameters []string `json:"parameters"`
	Warnings   []string `json:"warnings"`
	Source     string   `json:"source"`
	Seed       int64    `json:"seed"`
	Temporary  string   `json:"temporary"`
}

// opened is the session's study.
type opened struct {
	file  studyfile.Study
	study *study.Study
	api   http.Handler
	close func() error
}

func (s *session) open(ctx context.Context, in opening) (d description, err error) {
	onEdit, known := map[string]study.OnEdit{"refuse": study.Refuse, "continue": study.Continue, "fresh": study.Fresh}[in.OnEdit]
	if !known {
		return d, spec.Place{"on_edit"}.Errorf(`expected "refuse", "continue" or "fresh", not %q`, in.OnEdit)
	}
	if err := os.Chdir(in.Folder); err != nil {
		return d, err
	}
	o := &opened{}
	if in.Source == "" {
		o.file, err = studyfile.Load(in.File)
	} else {
		o.file, err = studyfile.LoadText(cmp.Or(in.File, "study"), in.Source)
	}
	if err != nil {
		return d, inSource(in.File, err)
	}
	o.file.Seed = cmp.Or(o.file.Seed, in.Seed)

	var db *store.Store
	if in.DB == "" {
		db, d.Temporary, err = store.OpenTemporary(s.life, in.Temporary)
	} else {
		db, err = store.Open(s.life, in.DB)
	}
	if err != nil {
		return d, err
	}
	db.Notice, o.close = s.notice, db.Close
	if o.study, err = study.Begin(ctx, db, study.DefinitionOf(o.file), onEdit); err != nil {
		return d, errors.Join(err, db.Close())
	}
	o.api = server.Local(db, o.file, o.study, log.Default())
	s.opened.Store(o)

	d.Name, d.Source, d.Objectives, d.Parameters = o.file.Name, o.file.Source, o.file.Measures.Objectives, o.file.Spec.Names
	d.Seed, err = study.WithHistory(ctx, o.study, func(h *study.History) (int64, error) { return h.Options.Seed, nil })
	warnings, warningsErr := o.study.Warnings(ctx)
	d.Warnings = append(append([]string{}, o.file.Warnings...), warnings...)
	return d, cmp.Or(err, warningsErr)
}

// inSource leaves out the file and line of a mistake in a study that came from no file.
func inSource(file string, err error) error {
	if input, placed := errors.AsType[*spec.InputError](err); placed && file == "" {
		return input
	}
	return err
}

func (o *opened) importTable(ctx context.Context, in struct{ Path string }) (importer.Imported, error) {
	rows, err := table.ReadResults(in.Path, o.file.Space, o.file.Measures, o.file.Edits()...)
	if err != nil {
		return importer.Imported{}, err
	}
	check, err := importer.Check(study.DefinitionOf(o.file))
	for i := 0; i < len(rows) && err == nil; i++ {
		rows[i], err = check(rows[i])
	}
	if err != nil {
		return importer.Imported{}, err
	}
	return importer.Import(ctx, o.study, rows)
}

func (o *opened) page(ctx context.Context, _ struct{}) (map[string]string, error) {
	subject, err := report.SubjectOf(ctx, o.file.Name, o.study)
	if err != nil {
		return nil, err
	}
	var page strings.Builder
	err = report.Write(ctx, &page, subject)
	return map[string]string{"html": page.String()}, err
}
