package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/server"
	"github.com/lode/lode/internal/app/store"
)

const (
	shortestToken = 16
	// spareThreads run requests while every core is fitting. The system wakes a
	// thread at once, where Go would queue its work behind a fit's time slice.
	spareThreads = 2
)

// serving is one call of `lode serve`.
type serving struct {
	out                          *console
	db, listen, certificate, key string
	hosts                        []string
}

func newServe(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve a live dashboard and an HTTP API",
		Long: `Serve a dashboard on which to create studies, plan batches and enter results, or to watch
"lode run", and the API from /v1/studies down, which /v1/openapi.json describes.
It serves the study files and databases in the current folder, or one database. It runs no command.

Beyond loopback, $LODE_TOKEN must hold a token that clients then send.`,
		Example: `  lode serve
  lode serve --db study.db
  LODE_TOKEN=... lode serve --db team.db --listen :8443 --allow-host lode.example.org \
    --tls-cert cert.pem --tls-key key.pem`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("expected no argument, but got %q; it serves the current folder, unless --db names the database", args[0])
			}
			return nil
		},
	}
	s, flags := &serving{out: out}, command.Flags()
	flags.StringVar(&s.db, "db", "", "the `database`: a path, which is created if need be, or a postgres:// address (default $LODE_DB, or those in the current folder)")
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8411", "the `HOST:PORT` to listen on; port 0 takes any that is free")
	flags.StringArrayVar(&s.hosts, "allow-host", nil, "a `name` by which clients reach the server; may be repeated")
	flags.StringVar(&s.certificate, "tls-cert", "", "serve HTTPS with the certificate in this PEM `file`")
	flags.StringVar(&s.key, "tls-key", "", "the PEM `file` of the certificate's private key")
	command.RunE = func(command *cobra.Command, args []string) error {
		return untilSignal(command.Context(), func(ctx context.Context) error { return s.run(ctx, args) })
	}
	return command
}

func (s *serving) run(ctx context.Context, _ []string) (err error) {
	address, err := net.ResolveTCPAddr("tcp", s.listen)
	if err != nil {
		return invalid("--listen", "expected HOST:PORT, such as 127.0.0.1:8411: %v", err)
	}
	config, err := s.config(address)
	if err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; --listen names another address", err)
	}
	storage, opened, err := s.open(ctx)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	defer func() { err = errors.Join(err, opened.Close()) }()
	if err := s.announce(storage, listener.Addr(), config); err != nil {
		return errors.Join(err, listener.Close())
	}
	runtime.GOMAXPROCS(config.Cores + spareThreads)
	defer context.AfterFunc(ctx, func() { s.out.notice("stopping: letting the requests under way finish") })()
	return server.New(storage, config).Serve(ctx, listener)
}

// open returns the storage, and what must be closed after it was served.
func (s *serving) open(ctx context.Context) (server.Storage, io.Closer, error) {
	path := cmp.Or(s.db, os.Getenv("LODE_DB"))
	if path == "" {
		here, err := os.Getwd()
		folder := server.NewFolder(here, s.out.notice)
		return folder, folder, err
	}
	isNew := !store.IsServer(path) && !isFile(path)
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	if db.Notice = s.out.notice; isNew {
		s.out.notice("created the database " + path)
	}
	return server.Database(db, store.Describe(path)), db, nil
}

func (s *serving) config(address *net.TCPAddr) (server.Config, error) {
	config := server.Config{
		Token: strings.TrimSpace(os.Getenv("LODE_TOKEN")), Hosts: s.hosts, Cores: runtime.GOMAXPROCS(0), Log: log.New(noticeWriter{s.out}, "", log.LstdFlags),
	}
	const needsToken = "lets other machines in, so LODE_TOKEN must hold a token; `openssl rand -hex 24` makes one"
	switch {
	case config.Token == "" && !address.IP.IsLoopback():
		return config, invalid("--listen", "%s %s", s.listen, needsToken)
	case config.Token == "" && len(s.hosts) > 0:
		return config, invalid("--allow-host", "a name %s", needsToken)
	case config.Token != "" && (len(config.Token) < shortestToken || strings.ContainsFunc(config.Token, func(r rune) bool { return r < '!' || r > '~' })):
		return config, invalid("LODE_TOKEN", "must be at least %d ASCII characters, with no space", shortestToken)
	case (s.certificate == "") != (s.key == ""):
		return config, invalid("--tls-cert", "goes with --tls-key: give both or neither")
	}
	for _, host := range s.hosts {
		if strings.ContainsAny(host, ":/*") {
			return config, invalid("--allow-host", "expected a name alone, with no scheme, port or wildcard, not %q", host)
		}
	}
	if s.certificate != "" {
		pair, err := tls.LoadX509KeyPair(s.certificate, s.key)
		if err != nil {
			return config, invalid("--tls-cert", "%v", err)
		}
		config.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	} else if !address.IP.IsLoopback() {
		s.out.notice("warning: without --tls-cert, the token and the results cross the network in the clear")
	}
	if host, _, _ := net.SplitHostPort(s.listen); host != "" {
		config.Hosts = append(config.Hosts, host)
	}
	return config, nil
}

func (s *serving) announce(storage server.Storage, address net.Addr, config server.Config) error {
	url := "http://" + address.String()
	if config.TLS != nil {
		url = "https://" + address.String()
	}
	if s.out.json {
		return writeJSON(s.out, map[string]string{"url": url})
	}
	return s.out.line(fmt.Sprintf("Serving %s at %s", storage, url))
}

// noticeWriter passes a log's entries to the console.
type noticeWriter struct{ out *console }

func (w noticeWriter) Write(entry []byte) (int, error) {
	w.out.paragraph("", string(entry))
	return len(entry), nil
}
