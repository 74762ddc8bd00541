package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode"
)

// refusal returns an RFC 9457 problem. The location, if any, names the field at fault.
func refusal(status int, location, reason string) *huma.ErrorModel {
	problem := &huma.ErrorModel{Status: status, Title: http.StatusText(status), Detail: reason}
	if location != "" {
		problem.Detail = location + ": " + reason
		problem.Errors = []*huma.ErrorDetail{{Location: location, Message: reason}}
	}
	return problem
}

func withHeader(err error, name, value string) error {
	header := http.Header{}
	header.Set(name, value)
	return huma.ErrorWithHeaders(err, header)
}

// inBody turns bad input into a refusal that names its field. The first skip steps of its path
// stand for the body. Any other error is returned as it is.
func inBody(err error, skip int) error { return within("body", err, skip) }

// within is inBody for a part of the body.
func within(part string, err error, skip int) error {
	input, ok := errors.AsType[*lode.InputError](err)
	if !ok {
		return err
	}
	location := []byte(part)
	for _, step := range input.Path[min(skip, len(input.Path)):] {
		if index, err := strconv.Atoi(step); err == nil {
			location = fmt.Appendf(location, "[%d]", index)
		} else {
			location = fmt.Appendf(location, ".%s", step)
		}
	}
	return refusal(http.StatusUnprocessableEntity, string(location), input.Reason)
}

func isRefusal(err error) bool {
	_, explained := errors.AsType[huma.StatusError](err)
	return explained
}

// explain gives any error a status.
func (s *Server) explain(err error) error {
	if isRefusal(err) {
		return err
	}
	switch {
	case errors.Is(err, lode.ErrNoResults), errors.Is(err, lode.ErrInfeasible), errors.Is(err, lode.ErrInvalid):
		// The request is in order, but the study as it stands cannot answer it.
		return refusal(http.StatusConflict, "", err.Error())
	case errors.Is(err, context.Canceled):
		return refusal(http.StatusServiceUnavailable, "", "the request was given up")
	default:
		s.config.Log.Print(err)
		return refusal(http.StatusInternalServerError, "", err.Error())
	}
}

// writeError is for the routes that are not part of the API.
func (s *Server) writeError(w http.ResponseWriter, err error) {
	err = s.explain(err)
	if carrier, ok := errors.AsType[huma.HeadersError](err); ok {
		maps.Copy(w.Header(), carrier.GetHeaders())
	}
	problem, _ := errors.AsType[huma.StatusError](err)
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	_ = json.NewEncoder(w).Encode(problem) // The client has gone.
}

// condense keeps a failed validation from echoing the request, and puts its first fault in the detail.
func condense(_ huma.Context, _ string, body any) (any, error) {
	const mostFaults = 20
	problem, ok := body.(*huma.ErrorModel)
	if !ok || len(problem.Errors) == 0 || problem.Errors[0] == nil {
		return body, nil
	}
	condensed := refusal(problem.Status, problem.Errors[0].Location, problem.Errors[0].Message)
	condensed.Errors = nil
	for _, fault := range problem.Errors[:min(len(problem.Errors), mostFaults)] {
		condensed.Errors = append(condensed.Errors, &huma.ErrorDetail{Location: fault.Location, Message: fault.Message})
	}
	return condensed, nil
}
