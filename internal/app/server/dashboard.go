package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"sync/atomic"

	"github.com/lode/lode/internal/app/report"
)

// view is what the dashboard fetches. It is no part of the API.
type view struct {
	// Version is the study's definition, a full stop, and its revision.
	Version string          `json:"version"`
	History *report.History `json:"history,omitempty"`
	Belief  *report.Belief  `json:"belief,omitempty"`
}

// cachedBelief lets every page that watches a study share one analysis.
type cachedBelief struct {
	latest  atomic.Pointer[view]
	working atomic.Bool
}

func (s *Server) addDashboard(mux *http.ServeMux) error {
	var page bytes.Buffer
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page.Bytes()) // The client has gone.
	})
	mux.Handle("GET /dashboard/{study}/history", s.showing(s.history))
	mux.Handle("GET /dashboard/{study}/belief", s.showing(s.belief))
	return writePage(&page)
}

// showing answers with a view of a study, or with nothing if the page knows its version already.
func (s *Server) showing(look func(ctx context.Context, e *entry, version string) (*view, error)) http.Handler {
	show := func(w http.ResponseWriter, r *http.Request) error {
		e, err := s.catalog.find(r.Context(), r.PathValue("study"))
		if err != nil {
			return err
		}
		revision, err := s.db.Revision(r.Context(), e.stored.ID)
		if err != nil {
			return err
		}
		version := fmt.Sprintf("%d-%x.%d", e.stored.ID, crc32.ChecksumIEEE([]byte(e.stored.Source)), revision)
		if version == r.URL.Query().Get("known") {
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
		seen, err := look(r.Context(), e, version)
		if err != nil {
			return err
		}
		text, err := json.Marshal(seen)
		if err == nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(text) // The client has gone.
		}
		return err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := show(w, r); err != nil {
			s.writeError(w, err)
		}
	})
}

func (e *entry) subject(ctx context.Context) (report.Subject, error) {
	subject, err := report.SubjectOf(ctx, e.stored.Name, e.records)
	if subject.PoolUnknown = e.isPooled(); subject.PoolUnknown {
		subject.Warnings = append(subject.Warnings, "The server does not read this study's file of candidates, so the views cover the points that were tried. lode report covers them all.")
	}
	if e.file.Unread != nil {
		subject.Warnings = append(subject.Warnings, "The server does not read this study's files of descriptors or earlier studies, so its model goes without them. lode report uses them.")
	}
	return subject, err
}

func (s *Server) history(ctx context.Context, e *entry, version string) (*view, error) {
	subject, err := e.subject(ctx)
	if err != nil {
		return nil, err
	}
	history, err := report.Describe(subject)
	return &view{Version: version, History: &history}, err
}

func (s *Server) belief(ctx context.Context, e *entry, version string) (*view, error) {
	if latest := e.belief.latest.Load(); latest != nil && latest.Version == version {
		return latest, nil
	}
	if !e.belief.working.CompareAndSwap(false, true) {
		return nil, s.fits.busy()
	}
	defer e.belief.working.Store(false)
	return fitted(ctx, s, lane{e.stored.Name, "views"}, func() (*view, error) {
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
