package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// defineRequest is the form of a study, with the tables that were attached to it.
type defineRequest struct {
	Form   studyfile.Form `json:"form"`
	Tables store.Files    `json:"tables,omitempty"`
	// Workbook holds a new study's results so far.
	Workbook *attachment `json:"workbook,omitempty"`
	// Seen is the checksum of the text that is being edited.
	Seen uint32 `json:"seen"`
}

// earlierText is a study's text before an edit, and the checksum of that which the edit left.
type earlierText struct {
	Source string `json:"source"`
	Left   uint32 `json:"left"`
}

func (s *Server) create(r *http.Request, wanted defineRequest) (*deed, error) {
	ctx, name := r.Context(), strings.TrimSpace(wanted.Form.Name)
	if err := checkName(name); err != nil {
		return nil, fieldFault("Name", err.Error())
	}
	text, err := wanted.Form.Text()
	if err != nil {
		return nil, inForm(err)
	}
	var rows []lode.Trial
	file, err := fitted(ctx, s, lane{text, "check"}, func() (studyfile.Study, error) {
		file, err := parseTyped(name, text, wanted.Tables)
		if err == nil && wanted.Workbook != nil {
			rows, err = rowsOf(*wanted.Workbook, file)
		}
		return file, err
	})
	if err != nil {
		return nil, err
	}
	stored, created, err := s.store(ctx, file, wanted.Tables)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx) // The study is not to be left without its results.
	if len(rows) > 0 {
		begun, err := study.Begin(ctx, stored.db, study.DefinitionOf(file), study.Refuse)
		if err == nil {
			_, err = importer.Import(ctx, begun, rows)
		}
		if err != nil {
			return nil, err
		}
	}
	done := &deed{Said: "Created the study with " + counted(len(rows), "trial") + "."}
	revision, err := stored.db.Revision(ctx, stored.ID)
	if created {
		done.Undo = &undoRequest{Creation: &revision}
	}
	return done, err
}

// parseTyped checks a study that a person defined on a page.
func parseTyped(name, text string, tables store.Files) (studyfile.Study, error) {
	glance := studyfile.GlanceAt(name, []byte(text))
	if key := runningKeyOf(glance.Keys); key != "" {
		return studyfile.Study{}, fieldFault(key, noCommand)
	}
	if missing := missingFrom(tables, glance.Tables); missing != nil {
		return studyfile.Study{}, fieldFault(missing[0], "attach this table; the server reads none from its own disk")
	}
	file, err := studyfile.ParseUploaded(name, text, tables, nil)
	if err == nil && file.Name != name {
		return file, fieldFault("Name", "a study keeps its name")
	} else if err == nil && len(file.Patterns) > 0 {
		return file, fieldFault("results", noCommand)
	}
	return file, inForm(err)
}

// inForm places a fault by the form's labels, as nobody sees the lines of the text.
func inForm(err error) error {
	input, refused := errors.AsType[*lode.InputError](err)
	if !refused {
		return err
	} else if len(input.Path) == 0 {
		return fieldFault("The form", input.Reason)
	}
	steps := slices.Clone(input.Path)
	if steps[0] = cmp.Or(labels[steps[0]], steps[0]); input.Path[0] == "parameters" && len(steps) > 2 {
		steps[2] = cmp.Or(labels[steps[2]], steps[2])
	}
	for i := 1; i < len(steps); i++ {
		if position, err := strconv.Atoi(steps[i]); err == nil && (i > 1 || input.Path[0] != "parameters") {
			steps[i] = fmt.Sprint("number ", position+1)
		}
	}
	return fieldFault(strings.Join(steps, ", "), input.Reason)
}

// checkEditable refuses a study whose text is kept elsewhere, or may hold the secrets of a command.
func (e *entry) checkEditable() error {
	if e.stored.file != "" || runningKeyOf(e.glance.Keys) != "" || len(e.file.Patterns) > 0 {
		return refusal(http.StatusConflict, "", "this study is defined by its file; edit that")
	}
	return nil
}

func (s *Server) form(_ context.Context, e *entry, _ nothing) (*defineRequest, error) {
	if err := e.checkEditable(); err != nil {
		return nil, err
	}
	form, err := studyfile.FormOf(e.stored.Name, e.stored.Source)
	return &defineRequest{Form: form, Seen: checksum(e.stored.Source)}, err
}

func (s *Server) edit(ctx context.Context, e *entry, wanted defineRequest) (*deed, error) {
	text, err := wanted.Form.Text()
	if err != nil {
		return nil, inForm(err)
	}
	done := &deed{Said: "Edited the study."}
	if text != e.stored.Source {
		done.Undo = &undoRequest{Edit: &earlierText{e.stored.Source, checksum(text)}}
	}
	return done, s.redefine(ctx, e, wanted.Seen, text, wanted.Tables)
}

// redefine replaces the text that has a checksum. The trials stay.
func (s *Server) redefine(ctx context.Context, e *entry, seen uint32, text string, tables store.Files) error {
	if err := e.checkEditable(); err != nil {
		return err
	} else if seen != checksum(e.stored.Source) && text != e.stored.Source {
		return refusal(http.StatusConflict, "", "the study has been edited since; reload the page to see how")
	}
	all, err := e.stored.db.Files(ctx, e.stored.ID)
	if err != nil {
		return err
	}
	maps.Copy(all, tables)
	_, err = fitted(ctx, s, lane{e.stored.key, "check"}, func() (*study.Study, error) {
		file, err := parseTyped(e.stored.Name, text, all)
		if err == nil && len(tables) > 0 {
			err = e.stored.db.PutFiles(ctx, e.stored.ID, tables)
		}
		if err != nil {
			return nil, err
		}
		begun, err := study.Begin(ctx, e.stored.db, study.DefinitionOf(file), study.Continue)
		return begun, inForm(err)
	})
	return err
}

// supply stores a table that the study names. It refuses one that the study cannot be read with.
func (s *Server) supply(r *http.Request, upload attachment) (*deed, error) {
	ctx := r.Context()
	e, err := s.catalog.findEvenFaulty(ctx, r.PathValue("study"))
	if err != nil {
		return nil, err
	} else if !slices.Contains(e.glance.Tables, upload.Name) {
		return nil, fieldFault(upload.Name, "the study names no such table")
	}
	all, err := e.stored.db.Files(ctx, e.stored.ID)
	if err != nil {
		return nil, err
	}
	all[upload.Name] = upload.Data
	if missingFrom(all, e.glance.Tables) == nil { // Until then a fault may be that of a table which is yet to come.
		if _, err = fitted(ctx, s, lane{e.stored.key, "check"}, func() (studyfile.Study, error) {
			return studyfile.ParseUploaded(cmp.Or(e.stored.file, e.stored.Name), e.stored.Source, all, nil)
		}); err != nil && e.fault == nil {
			return nil, err
		}
	}
	return &deed{Said: "Uploaded " + upload.Name + "."}, e.stored.db.PutFiles(ctx, e.stored.ID, store.Files{upload.Name: upload.Data})
}
