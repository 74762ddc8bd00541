package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// publicPaths hold nothing of any study.
var publicPaths = []string{"/", healthPath}

// guard refuses the requests that next must not see.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w = promptWriter{w, s.patience.write}
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Cache-Control", "no-store")
		if err := s.admit(r); err != nil {
			s.writeError(w, err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) admit(r *http.Request) error {
	public := slices.Contains(publicPaths, r.URL.Path)
	switch host := (&url.URL{Host: r.Host}).Hostname(); {
	case !s.answersTo(host):
		return refusal(http.StatusForbidden, "header.Host", fmt.Sprintf("this server does not answer to the name %q; --allow-host adds one", host))
	case isForeign(r) && (!public || r.Header.Get("Sec-Fetch-Mode") != "navigate"): // A link may lead to the dashboard.
		return refusal(http.StatusForbidden, "header.Origin", "this server takes no request from the pages of another site")
	case !public && !s.hasToken(r):
		return withHeader(refusal(http.StatusUnauthorized, "header.Authorization", `expected "Bearer " and this server's token`), "WWW-Authenticate", "Bearer")
	case r.ContentLength > largestUpload:
		return refusal(http.StatusRequestEntityTooLarge, "body", "larger than the limit of 32 MB")
	default:
		return nil
	}
}

// answersTo keeps out a page whose own name was pointed at this server. An address cannot be pointed elsewhere.
func (s *Server) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	is := func(name string) bool { return strings.EqualFold(name, host) }
	return err == nil || is("localhost") || slices.ContainsFunc(s.config.Hosts, is)
}

// isForeign reports whether a browser sent a request for another origin's page. Unlike
// [http.CrossOriginProtection] it covers GET too, since that can start a fit.
func isForeign(r *http.Request) bool {
	if site := r.Header.Get("Sec-Fetch-Site"); site != "" && site != "same-origin" && site != "none" {
		return true
	}
	origin := r.Header.Get("Origin")
	return origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host)
}

func (s *Server) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	given, wanted := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(s.config.Token))
	return s.config.Token == "" || strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

// promptWriter bounds how long a client may take to read. [http.Server.WriteTimeout] would count the fit before it too.
type promptWriter struct {
	http.ResponseWriter
	patience time.Duration
}

func (w promptWriter) Write(data []byte) (int, error) {
	if err := http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(w.patience)); err != nil {
		return 0, err
	}
	return w.ResponseWriter.Write(data)
}

func (w promptWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
