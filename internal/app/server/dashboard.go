package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// addDashboard adds the page, and the routes that its scripts use. They are no part of the API.
func (s *Server) addDashboard(mux *http.ServeMux) error {
	var page bytes.Buffer
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(page.Bytes()) // The client has gone.
	})
	mux.Handle("GET /dashboard/studies", answering(s, s.overview))
	mux.Handle("POST /dashboard/draft", answering(s, s.draft))
	mux.Handle("POST /dashboard/studies", answering(s, s.create))
	mux.Handle("GET /dashboard/{study}/history", answering(s, s.history))
	mux.Handle("GET /dashboard/{study}/belief", acting(s, s.belief))
	mux.Handle("POST /dashboard/{study}/suggest", acting(s, s.suggest))
	mux.Handle("POST /dashboard/{study}/suggested", acting(s, s.suggested))
	mux.Handle("POST /dashboard/{study}/record", acting(s, s.record))
	mux.Handle("POST /dashboard/{study}/undo", acting(s, s.undo))
	mux.Handle("GET /dashboard/{study}/workbook", acting(s, s.download))
	mux.Handle("POST /dashboard/{study}/workbook", acting(s, s.upload))
	mux.Handle("POST /dashboard/{study}/tables", answering(s, s.supply))
	mux.Handle("GET /dashboard/{study}/form", acting(s, s.form))
	mux.Handle("POST /dashboard/{study}/form", acting(s, s.edit))
	return writePage(&page)
}

// nothing is the body of a request that has none.
type nothing struct{}

// answering serves a function from JSON to JSON. A nil answer has no content.
func answering[I, O any](s *Server, handle func(*http.Request, I) (*O, error)) http.Handler {
	serve := func(w http.ResponseWriter, r *http.Request) error {
		var input I
		if r.Method == http.MethodPost {
			done, err := s.receive(r, largestUpload)
			if err != nil {
				return err
			}
			defer done()
			if err := json.NewDecoder(r.Body).Decode(&input); err != nil {
				return refusal(http.StatusBadRequest, "", "the server could not read the request; reload the page: "+err.Error())
			}
		}
		output, err := handle(r, input)
		if err != nil {
			return err
		} else if output == nil {
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
		text, err := json.Marshal(output)
		if err == nil {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(text) // The client has gone.
		}
		return err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			s.writeError(w, forAPerson(err))
		}
	})
}

// acting is answering for a function of the study in the path.
func acting[I, O any](s *Server, act func(context.Context, *entry, I) (*O, error)) http.Handler {
	return answering(s, func(r *http.Request, input I) (*O, error) {
		e, err := s.catalog.find(r.Context(), r.PathValue("study"))
		if err != nil {
			return nil, err
		}
		return act(r.Context(), e, input)
	})
}

// forAPerson gives a refusal the label of its field, in place of the part of the request that it names.
func forAPerson(err error) error {
	problem, ok := errors.AsType[*huma.ErrorModel](err)
	if !ok || len(problem.Errors) == 0 {
		return err
	}
	fault := problem.Errors[0]
	steps := strings.FieldsFunc(fault.Location, func(r rune) bool { return r == '.' || r == '[' })
	if len(steps) < 2 || labels[steps[1]] == "" {
		return refusal(problem.Status, "", fault.Message)
	}
	return refusal(problem.Status, "", labels[steps[1]]+": "+fault.Message)
}

// labels holds what the forms call the keys of a study file and of an ask.
var labels = map[string]string{
	"name": "Name", "parameters": "Settings", "minimize": "Aim", "maximize": "Aim", "match": "Aim", "explore": "Aim", "constraints": "Constraints",
	"budget": "Budget", "candidates": "Candidates", "learn_from": "Earlier studies", "min": "From", "max": "To", "step": "Step", "values": "Values",
	"where": "Only where", "given": "Today's context", "plate": "Plate", "copies": "Copies of each", "repeat": "Repeat trials", "batch": "The batch",
}

// fieldFault is a refusal of what was typed in the field with a label.
func fieldFault(label, reason string) error {
	return refusal(http.StatusUnprocessableEntity, "", label+": "+reason)
}
