package server

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
)

const (
	// Bodies are in bytes. Only a list of trials or points, or a file, may be as large as an upload.
	largestBody, largestUpload = 1 << 20, 32 << 20
	// mostBuffered bounds what all the large bodies hold between them.
	mostBuffered = 8 * largestUpload
)

// receive reads a request's body into memory, up to a little past a limit. A client that stalls holds nothing but the bytes that
// it has sent. A large body, which takes many times its size to decode, then waits for its turn. The caller must call done.
func (s *Server) receive(r *http.Request, limit int) (done func(), err error) {
	var (
		body    bytes.Buffer
		charged int64
	)
	release := func() { s.buffered.Add(-charged) }
	for err == nil && body.Len() <= limit {
		if body.Len() > largestBody {
			if charged += largestBody; s.buffered.Add(largestBody) > s.mostBuffered {
				err = s.uploads.busy()
				break
			}
		}
		_, err = io.CopyN(&body, r.Body, largestBody+1)
	}
	if err = explainBody(err); err != nil {
		release()
		return nil, err
	}
	if r.Body = io.NopCloser(&body); charged == 0 {
		return release, nil
	}
	leave, err := s.uploads.enter(r.Context(), lane{study: r.PathValue("study")}, s.patience.core)
	if err != nil {
		release()
		return nil, err
	}
	return func() {
		leave()
		release()
	}, nil
}

// explainBody gives a failure to read a body its status. The end of the body is none.
func explainBody(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF):
		return nil
	case isRefusal(err):
		return err
	case errors.Is(err, os.ErrDeadlineExceeded):
		return refusal(http.StatusRequestTimeout, "", "the request took too long to arrive")
	default:
		return refusal(http.StatusBadRequest, "", "the request was cut short: "+err.Error())
	}
}
