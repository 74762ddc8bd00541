package server

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

func TestHostAndOrigin(t *testing.T) {
	f := start(t, func(s *Server) { s.config.Hosts = []string{"lode.test"} })
	for _, c := range []struct {
		path    string
		status  int
		headers []string
	}{
		{"/v1/studies", 200, []string{"Host", "localhost:1"}},
		{"/v1/studies", 200, []string{"Host", "[::1]:1"}},
		{"/v1/studies", 200, []string{"Host", "Lode.test", "Origin", "https://lode.test"}},
		{"/v1/studies", 200, []string{"Origin", f.url, "Sec-Fetch-Site", "same-origin"}},
		{"/", 200, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "navigate"}},
		{"/", 403, []string{"Host", "other.test"}},
		{"/v1/studies", 403, []string{"Host", "localhost.other.test", "Origin", "http://localhost.other.test"}},
		{"/v1/studies", 403, []string{"Origin", "http://other.test"}},
		{"/v1/studies", 403, []string{"Origin", "http://127.0.0.1:1"}},
		{"/v1/studies", 403, []string{"Origin", "null"}},
		{"/v1/studies", 403, []string{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Mode", "navigate"}},
		{"/v1/health", 403, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Mode", "no-cors"}},
	} {
		if r := f.send("GET "+c.path, "", c.headers...); r.status != c.status {
			t.Errorf("%+v: got %d", c, r.status)
		}
	}
	f.refuses(f.send("POST /v1/studies", bowl, "Origin", "http://other.test"), 403, "header.Origin", "another site")
}

func TestToken(t *testing.T) {
	f := start(t, func(s *Server) { s.config.Token = "right" })
	for _, path := range []string{"/v1/studies", "/v1/studies/bowl/trials", "/dashboard/bowl/history", "/v1/openapi.json"} {
		for _, given := range []string{"", "Bearer ", "Bearer wrong", "Basic right"} {
			f.refuses(f.send("GET "+path, "", "Authorization", given), 401, "header.Authorization", "token")
		}
	}
	for _, r := range []reply{f.send("POST /v1/studies", bowl, "Authorization", "bearer right"), f.send("GET /v1/health", ""), f.send("GET /", "")} {
		if r.status != 200 {
			t.Errorf("got %d %.200s", r.status, r.body)
		}
	}
}

// raw sends the start of a request, and returns what comes back until the server hangs up.
func (f *fixture) raw(start string) string {
	connection := must(net.Dial("tcp", strings.TrimPrefix(f.url, "http://")))
	defer connection.Close() //nolint:errcheck // The server has closed it.
	must(io.WriteString(connection, start))
	if err := connection.SetReadDeadline(time.Now().Add(20 * time.Second)); err != nil {
		f.t.Fatal(err)
	}
	return string(must(io.ReadAll(connection)))
}

func TestLargeAndSlowRequests(t *testing.T) {
	f := start(t, func(s *Server) { s.patience.body = 300 * time.Millisecond })
	const head = "POST /v1/studies/bowl/%s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
	for request, want := range map[string]string{
		fmt.Sprintf(head, "import", largestUpload+1): "HTTP/1.1 413",
		fmt.Sprintf(head, "tell", 10) + "{":          "HTTP/1.1 408",
	} {
		if got := f.raw(request); !strings.HasPrefix(got, want) {
			t.Errorf("%q got %q", request, got)
		}
	}
	f = start(t, func(s *Server) { s.patience.header = 300 * time.Millisecond })
	if got := f.raw("GET / HTTP/1.1\r\n"); strings.Contains(got, "200 OK") {
		t.Errorf("half a header got %q", got)
	}
	f = start(t)
	f.refuses(f.send("POST /v1/studies", strings.Repeat(" ", largestBody)+bowl), 413, "", "too large")
	get[summary](f, "POST /v1/studies", bowl)
	get[struct{}](f, "POST /v1/studies/bowl/import", strings.Repeat(" ", largestBody)+"[]")
}
