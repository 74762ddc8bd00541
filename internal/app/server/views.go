package server

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/report"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/spec"
)

// interrupted stands among the counted states for the running trials whose run has died.
const interrupted lode.State = "interrupted"

// overview is the dashboard's list of studies.
type overview struct {
	Place   string    `json:"place"`
	Studies []summary `json:"studies"`
}

func (s *Server) overview(r *http.Request, _ nothing) (*overview, error) {
	studies, err := s.catalog.storage.list(r.Context(), "", math.MaxInt32)
	if err != nil {
		return nil, err
	}
	all := &overview{s.catalog.storage.String(), make([]summary, len(studies))}
	for i, stored := range studies {
		if all.Studies[i], err = summarize(r.Context(), stored); err != nil {
			return nil, err
		}
		if counts := all.Studies[i].Trials; counts[lode.Running] > 0 {
			numbers, err := stored.db.Interrupted(r.Context(), stored.ID)
			if err != nil {
				return nil, err
			}
			counts[interrupted], counts[lode.Running] = len(numbers), max(counts[lode.Running]-len(numbers), 0)
		}
	}
	return all, nil
}

// view is what the dashboard fetches of a study.
type view struct {
	// Version changes with the definition and the trials. That of a history then has a space, and the interrupted trials.
	Version string          `json:"version"`
	About   *about          `json:"about,omitempty"`
	History *report.History `json:"history,omitempty"`
	Belief  *report.Belief  `json:"belief,omitempty"`
}

// about is what the forms need to know.
type about struct {
	// Created tells the study from an earlier one of its name, and Edition changes with its definition.
	Created int64  `json:"created"`
	Edition string `json:"edition"`
	// Tables are those that the study names, and Missing those of them that were not uploaded.
	Tables  []string `json:"tables,omitempty"`
	Missing []string `json:"missing,omitempty"`
	// Fault says why the definition cannot be used. There is then no history.
	Fault    string `json:"fault,omitempty"`
	Editable bool   `json:"editable,omitempty"`
	// Fields are what a person reports of a trial.
	Fields []field `json:"fields,omitempty"`
	Budget int     `json:"budget,omitempty"`
	Used   int     `json:"used"`
	// Commanded says that `lode run` gives the study its results.
	Commanded bool `json:"commanded,omitempty"`
}

type field struct {
	Name     string `json:"name"`
	Required bool   `json:"required,omitempty"`
	Context  bool   `json:"context,omitempty"`
}

func (e *entry) fields() (fields []field) {
	for _, name := range e.file.Measures.Objectives {
		fields = append(fields, field{Name: name, Required: true})
	}
	for _, name := range e.file.Measures.Others {
		fields = append(fields, field{Name: name})
	}
	for _, parameter := range e.file.Space {
		if parameter.Role == spec.Context {
			fields = append(fields, field{Name: parameter.Name, Context: true})
		}
	}
	return fields
}

// cachedBelief lets every page that watches a study share one analysis.
type cachedBelief struct {
	latest  atomic.Pointer[view]
	working atomic.Bool
}

func (e *entry) version(ctx context.Context) (string, error) {
	revision, err := e.stored.db.Revision(ctx, e.stored.ID)
	return fmt.Sprintf("%s.%d", e.edition(), revision), err
}

func (e *entry) subject(ctx context.Context) (report.Subject, error) {
	subject, err := report.SubjectOf(ctx, e.stored.key, e.records)
	subject.PoolUnknown = e.lacksPool()
	return subject, err
}

// history answers with nothing if the page knows the version already.
func (s *Server) history(r *http.Request, _ nothing) (*view, error) {
	ctx := r.Context()
	e, err := s.catalog.findEvenFaulty(ctx, r.PathValue("study"))
	if err != nil {
		return nil, err
	}
	version, err := e.version(ctx)
	if err != nil {
		return nil, err
	}
	dead, err := e.stored.db.Interrupted(ctx, e.stored.ID) // A death changes no revision.
	if version = fmt.Sprintf("%s %x", version, checksum(fmt.Sprint(dead))); err != nil || version == r.URL.Query().Get("known") {
		return nil, err
	}
	seen := &view{Version: version, About: &about{Created: e.created, Edition: e.edition(), Tables: e.glance.Tables, Missing: e.missing}}
	if e.fault != nil {
		seen.About.Fault = e.fault.Error()
		return seen, nil //nolint:nilerr // the page shows the fault
	}
	subject, err := e.subject(ctx)
	if err != nil {
		return nil, err
	}
	history, err := report.Describe(subject)
	if err != nil {
		return nil, err
	}
	progress, err := study.WithHistory(ctx, e.records, (*study.History).Progress)
	seen.History, seen.About.Editable, seen.About.Fields = &history, e.checkEditable() == nil, e.fields()
	seen.About.Budget, seen.About.Used = e.file.Options.Budget, progress.Used
	seen.About.Commanded = slices.Contains(e.glance.Keys, "command")
	return seen, err
}

func (s *Server) belief(ctx context.Context, e *entry, _ nothing) (*view, error) {
	version, err := e.version(ctx)
	if latest := e.belief.latest.Load(); err != nil || latest != nil && latest.Version == version {
		return latest, err
	}
	if !e.belief.working.CompareAndSwap(false, true) {
		return nil, s.fits.busy()
	}
	defer e.belief.working.Store(false)
	return fitted(ctx, s, lane{e.stored.key, "views"}, func() (*view, error) {
		subject, err := e.subject(ctx)
		if err != nil {
			return nil, err
		}
		belief, err := report.Analyze(ctx, subject)
		if err != nil {
			return nil, err
		}
		latest := &view{Version: version, Belief: &belief}
		e.belief.latest.Store(latest)
		return latest, nil
	})
}
