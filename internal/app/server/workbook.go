package server

import (
	"context"
	"fmt"
	"net/http"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

// attachment is a file on its way to or from a page.
type attachment struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

func (s *Server) download(ctx context.Context, e *entry, _ nothing) (*attachment, error) {
	trials, err := e.records.Trials(ctx)
	if err != nil {
		return nil, err
	}
	return fitted(ctx, s, lane{e.stored.key, "workbook"}, func() (*attachment, error) {
		name := e.stored.Name + ".xlsx"
		data, err := table.Encode(name, table.WithRetired(e.file.Space, trials), e.file.Measures, trials)
		return &attachment{name, data}, err
	})
}

// upload adds the rows of a table of results that the study lacks.
func (s *Server) upload(ctx context.Context, e *entry, workbook attachment) (*deed, error) {
	rows, err := fitted(ctx, s, lane{e.stored.key, "workbook"}, func() ([]lode.Trial, error) { return rowsOf(workbook, e.file) })
	if err != nil {
		return nil, err
	}
	modeled, err := e.modeled(ctx)
	if err != nil {
		return nil, err
	}
	imported, undos, err := importer.ImportWithUndo(ctx, modeled, rows)
	done := &deed{
		Said: fmt.Sprintf("%s: %s added, %d updated, %d known already.", workbook.Name, counted(imported.Added, "trial"), imported.Updated, imported.Unchanged),
		Undo: undoOfTrials(undos...),
	}
	if imported.Contradicting > 0 {
		done.Warnings = []string{fmt.Sprintf("Added as repeats: %s with the settings of an earlier trial but another outcome. "+
			"If the earlier one was a mistake, set it aside with Edit in the table of trials.", counted(imported.Contradicting, "row"))}
	}
	return done, err
}

// rowsOf returns the trials of a table, ready to be imported.
func rowsOf(workbook attachment, file studyfile.Study) ([]lode.Trial, error) {
	rows, err := table.File(workbook).Results(file.Space, file.Measures, file.Edits()...)
	if err != nil {
		return nil, err
	}
	check, err := importer.Check(study.DefinitionOf(file))
	for i := 0; i < len(rows) && err == nil; i++ {
		if rows[i], err = check(rows[i]); rows[i].State == lode.Running { // Nobody holds its lease here.
			rows[i].State = lode.Pending
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", workbook.Name, err)
	}
	return rows, nil
}

// draftRequest is a table of results and, where the guess would be wrong, its sheet and its objectives.
type draftRequest struct {
	Workbook   attachment                `json:"workbook"`
	Sheet      string                    `json:"sheet"`
	Objectives []studyfile.FormObjective `json:"objectives"`
}

type draft struct {
	Form    studyfile.Form `json:"form"`
	Remarks []string       `json:"remarks"`
}

func (s *Server) draft(r *http.Request, wanted draftRequest) (*draft, error) {
	var objectives []lode.Objective
	for _, objective := range wanted.Objectives {
		if objective.Name != "" {
			objectives = append(objectives, lode.Objective{Name: objective.Name, Maximize: objective.Aim == "maximize"})
		}
	}
	if objectives == nil {
		objectives = []lode.Objective{{}} // to be guessed
	}
	return fitted(r.Context(), s, lane{wanted.Workbook.Name, "draft"}, func() (*draft, error) {
		drafted, err := table.File(wanted.Workbook).Describe(wanted.Sheet, objectives[0], objectives[1:]...)
		if err != nil {
			return nil, err
		}
		text, err := studyfile.FromDraft("draft", drafted)
		if err != nil {
			return nil, err
		}
		form, err := studyfile.FormOf("", string(text))
		return &draft{form, drafted.Remarks}, err
	})
}
