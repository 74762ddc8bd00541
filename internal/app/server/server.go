// Package server is lode's HTTP front: the API and the dashboard, for the studies of a database or a folder.
//
// It rebuilds each study from its text and the tables that were uploaded for it. It runs no command, and opens no file that a study or a request names.
package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Config says whom a server answers, and with how much of the machine.
type Config struct {
	// Token, unless empty, must come with every request for data.
	Token string
	// Hosts are the names that clients may use for the server, besides localhost and any IP address.
	Hosts []string
	// Cores is how many the fits may take between them.
	Cores int
	// TLS is nil for plain HTTP.
	TLS *tls.Config
	// Log is told of faults that are not a client's.
	Log *log.Logger
}

// patience is how long a server waits for each thing.
type patience struct {
	header, body, write, idle time.Duration
	// core bounds a request's wait for its fit to start, and shutdown the wait for requests at the end.
	core, shutdown time.Duration
}

var usualPatience = patience{
	header: 5 * time.Second, body: 30 * time.Second, write: 30 * time.Second, idle: 2 * time.Minute,
	core: 10 * time.Second, shutdown: 30 * time.Second,
}

// Server serves the studies of one [Storage].
type Server struct {
	config   Config
	patience patience
	catalog  *catalog
	schemas  huma.Registry
	// fits admits work on a model, and uploads the large bodies, which take many times their size to decode.
	fits, uploads *gate
	// buffered counts the bytes that large bodies hold.
	buffered     atomic.Int64
	mostBuffered int64
	// askers counts the goroutines that answer queued asks.
	askers sync.WaitGroup
}

// New returns a server that is ready to serve.
func New(storage Storage, config Config) *Server {
	// One fit gains little from more than four cores, and must leave room for another.
	coresPerFit := min(max(config.Cores/2, 1), 4)
	return &Server{
		config: config, patience: usualPatience, catalog: &catalog{storage: storage, cores: coresPerFit, open: map[string]*entry{}},
		fits:    newGate(max(config.Cores/coresPerFit, 1), mostOpen, "fitting models"),
		uploads: newGate(2, 4, "reading large requests"), mostBuffered: mostBuffered,
	}
}

// Serve answers on a listener until ctx ends. It then takes no new request, and lets those under way finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	mux := http.NewServeMux()
	s.addAPI(mux)
	if err := s.addDashboard(mux); err != nil {
		return errors.Join(err, listener.Close())
	}
	if s.config.TLS != nil {
		listener = tls.NewListener(listener, s.config.TLS)
	}
	server := &http.Server{
		Handler: s.guard(mux), ErrorLog: s.config.Log, MaxHeaderBytes: 64 << 10,
		// ReadTimeout covers a body that no handler reads.
		ReadHeaderTimeout: s.patience.header, ReadTimeout: s.patience.body, IdleTimeout: s.patience.idle,
	}
	defer s.askers.Wait()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.patience.shutdown)
	defer cancel()
	if server.Shutdown(grace) != nil {
		s.config.Log.Printf("ending the requests that are still under way after %v", s.patience.shutdown)
		return server.Close()
	}
	return nil
}
