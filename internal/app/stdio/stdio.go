// Package stdio serves one study to a parent process, over its standard streams. The Python package is its client.
//
// Each line in is a request of the HTTP API, or of the routes here, which may read files since the client is the
// user. Each line out is a reply, or an event of a request that is still under way. Requests run concurrently.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lode/lode"
)

type request struct {
	ID           int
	Method, Path string
	Body         json.RawMessage
	// Cancel, in place of the above, has the request of this ID give up.
	Cancel bool
}

// message is a reply if it has a Status, and otherwise an event of a run.
type message struct {
	ID       int             `json:"id"`
	Status   int             `json:"status,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
	Attempt  *handout        `json:"attempt,omitempty"`
	Progress *progress       `json:"progress,omitempty"`
	Notice   string          `json:"notice,omitempty"`
}

// session is the life of the process.
type session struct {
	// life ends with the input.
	life   context.Context
	notice func(string)
	opened atomic.Pointer[opened]
	// cancels holds a context.CancelFunc for each request under way, and attempts each *attempt, by their IDs.
	cancels, attempts sync.Map
	attemptCount      atomic.Int64

	writing sync.Mutex
	out     io.Writer
}

// Serve answers requests until the input ends, as it does when the parent dies. Notice is given lines for a person.
func Serve(in io.Reader, out io.Writer, notice func(string)) error {
	// Each suggestion leaves megabytes of garbage beside little that is live, so the collector would run several times
	// for each. It counts this as live; untouched, it takes no memory itself.
	defer runtime.KeepAlive(make([]byte, 16<<20))
	life, end := context.WithCancel(context.Background())
	defer end()
	s, lines := &session{life: life, notice: notice, out: out}, bufio.NewReader(in)
	var working sync.WaitGroup
	for line, err := lines.ReadBytes('\n'); err == nil; line, err = lines.ReadBytes('\n') {
		var r request
		if json.Unmarshal(line, &r) != nil {
			continue // The client was interrupted as it wrote this, and expects no reply.
		}
		if !r.Cancel {
			ctx, cancel := context.WithCancel(life)
			s.cancels.Store(r.ID, cancel)
			working.Go(func() {
				defer cancel()
				defer s.cancels.Delete(r.ID)
				status, body := s.answer(ctx, r)
				s.send(message{ID: r.ID, Status: status, Body: body})
			})
		} else if cancel, underWay := s.cancels.Load(r.ID); underWay {
			cancel.(context.CancelFunc)()
		}
	}
	end()
	working.Wait()
	if o := s.opened.Load(); o != nil {
		return o.close()
	}
	return nil
}

func (s *session) send(m message) {
	line, _ := json.Marshal(m) // Its body is JSON already, and its numbers are finite.
	if o := s.opened.Load(); o != nil && m.Attempt != nil {
		line = o.file.Reals.InDocument(line)
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	_, _ = s.out.Write(append(line, '\n')) // If the parent has gone, the input ends too.
}

func (s *session) answer(ctx context.Context, r request) (status int, body []byte) {
	o := s.opened.Load()
	switch {
	case r.Path == "/suggest":
		return call(ctx, r, suggest)
	case r.Path == "/open" && o == nil:
		return call(ctx, r, s.open)
	case o == nil:
		return problem(&lode.InputError{Reason: "no study is open"})
	case r.Path == "/table":
		return call(ctx, r, o.importTable)
	case r.Path == "/page":
		return call(ctx, r, o.page)
	case r.Path == "/run":
		return call(ctx, r, (&run{session: s, opened: o, id: r.ID}).complete)
	case r.Path == "/run/report":
		return call(ctx, r, s.report)
	case r.Path == "/run/finish":
		return call(ctx, r, s.finish)
	}
	if string(r.Body) == "null" {
		r.Body = nil
	}
	forwarded, err := http.NewRequestWithContext(ctx, r.Method, r.Path, bytes.NewReader(r.Body))
	if err != nil {
		return problem(err)
	}
	forwarded.Header.Set("Content-Type", "application/json")
	reply := httptest.NewRecorder()
	o.api.ServeHTTP(reply, forwarded)
	return reply.Code, reply.Body.Bytes()
}

func call[In, Out any](ctx context.Context, r request, handle func(context.Context, In) (Out, error)) (status int, body []byte) {
	var in In
	if err := json.Unmarshal(r.Body, &in); err != nil {
		if wrong, mistyped := errors.AsType[*json.UnmarshalTypeError](err); mistyped {
			return problem(&lode.InputError{Path: []string{wrong.Field}, Reason: "cannot be a " + wrong.Value})
		}
		return problem(&lode.InputError{Reason: err.Error()})
	}
	out, err := handle(ctx, in)
	if err == nil {
		body, err = json.Marshal(out)
	}
	if err != nil {
		return problem(err)
	}
	return http.StatusOK, body
}

// problem answers with an error in the form of the HTTP API's.
func problem(err error) (status int, body []byte) {
	type fault struct {
		Location string `json:"location"`
	}
	described := struct {
		Detail string  `json:"detail"`
		Errors []fault `json:"errors,omitempty"`
	}{Detail: err.Error()}
	if input, placed := errors.AsType[*lode.InputError](err); placed {
		described.Errors = []fault{{strings.Join(input.Path, ".")}}
	}
	body, _ = json.Marshal(described) // It is only text.
	switch {
	case errors.Is(err, lode.ErrConflict):
		return http.StatusConflict, body
	case errors.Is(err, lode.ErrInvalid):
		return http.StatusUnprocessableEntity, body
	default:
		return http.StatusInternalServerError, body
	}
}
