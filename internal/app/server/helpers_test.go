package server

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode/internal/app/store"
)

const bowl = `{"name": "bowl", "minimize": "loss", "seed": 1, "budget": 30, "parameters": {"x": {"min": 0, "max": 1}, "kind": {"values": ["a", "b"]}}}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fixture is a running server with a database of its own.
type fixture struct {
	*Server
	t         *testing.T
	db        *store.Store
	path, url string
	// stop returns once the server has shut down.
	stop func()
}

func start(t *testing.T, changes ...func(*Server)) *fixture {
	return startAt(t, filepath.Join(t.TempDir(), "studies.db"), changes...)
}

func startAt(t *testing.T, place string, changes ...func(*Server)) *fixture {
	db := openStore(t, place)
	f := serve(t, Database(db, store.Describe(place)), "127.0.0.1:0", changes...)
	f.db, f.path = db, place
	return f
}

func serve(t *testing.T, storage Storage, address string, changes ...func(*Server)) *fixture {
	f := &fixture{t: t, Server: New(storage, Config{Cores: 2, Log: log.New(t.Output(), "", 0)})}
	for _, change := range changes {
		change(f.Server)
	}
	listener := must(net.Listen("tcp", address))
	ctx, cancel := context.WithCancel(context.WithoutCancel(t.Context()))
	served := make(chan error)
	go func() { served <- f.Serve(ctx, listener) }()
	f.url, f.stop = "http://"+listener.Addr().String(), sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(f.stop)
	return f
}

func openStore(t *testing.T, path string) *store.Store {
	db := must(store.Open(t.Context(), path))
	t.Cleanup(func() {
		if err := db.Close(); err != nil {
			t.Error(err)
		}
	})
	return db
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request such as "GET /v1/health". Headers are pairs of a name and a value.
func (f *fixture) send(line, body string, headers ...string) reply {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, f.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close() //nolint:errcheck // It was read.
	return reply{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

// get makes a request that must succeed, and returns its answer.
func get[T any](f *fixture, line, body string) (answer T) {
	f.t.Helper()
	if r := f.send(line, body); r.status != http.StatusOK || json.Unmarshal([]byte(r.body), &answer) != nil {
		f.t.Errorf("%s %s: %d %s", line, body, r.status, r.body)
	}
	return answer
}

// refuses checks the status of a refusal, the field that it names, and a part of its reason.
func (f *fixture) refuses(r reply, status int, location, reason string) {
	f.t.Helper()
	var problem huma.ErrorModel
	if err := json.Unmarshal([]byte(r.body), &problem); err != nil || r.status != status || !strings.Contains(problem.Detail, reason) ||
		location != "" && (len(problem.Errors) == 0 || problem.Errors[0].Location != location) {
		f.t.Errorf("got %d %.300s; want %d at %q for %q", r.status, r.body, status, location, reason)
	}
}
