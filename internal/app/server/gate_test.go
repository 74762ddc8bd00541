package server

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

func TestAFullLaneRefusesWithNoWait(t *testing.T) {
	g := newGate(1, 4, "testing")
	entered := make(chan error, 2+mostInLane)
	for range cap(entered) {
		go func() {
			_, err := g.enter(t.Context(), lane{}, time.Hour)
			entered <- err
		}()
	}
	if first, second := <-entered, <-entered; (first == nil) == (second == nil) {
		t.Errorf("want one to enter and one to be refused, got %v and %v", first, second)
	}
}

func TestLongWorkGivesUpItsPlaceButNotItsMemory(t *testing.T) {
	g := newGate(1, 2, "testing")
	first, second := must(g.enter(t.Context(), lane{study: "a"}, time.Minute)), must(g.enter(t.Context(), lane{study: "b"}, time.Minute))
	if _, err := g.enter(t.Context(), lane{study: "c"}, 2*timeSlice); err == nil {
		t.Error("three run at once")
	}
	first()
	must(g.enter(t.Context(), lane{study: "c"}, time.Minute))()
	if second(); len(g.lanes)+len(g.running) > 0 {
		t.Errorf("%d lanes and %d pieces of work are left", len(g.lanes), len(g.running))
	}
}

// abandon starts a request that is given up at the end of the test.
func (f *fixture) abandon(line, body string) {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	go func() {
		if response, err := http.DefaultClient.Do(request); err == nil {
			_ = response.Body.Close()
		}
	}()
}

// await returns once so many pieces of work are in a gate, running or waiting.
func (g *gate) await(count int) {
	for members := -1; members != count; time.Sleep(time.Millisecond) {
		g.mutex.Lock()
		members = 0
		for _, queue := range g.lanes {
			members += queue.members
		}
		g.mutex.Unlock()
	}
}

// startWithBowl starts a server whose study "bowl" has a result.
func startWithBowl(t *testing.T) *fixture {
	f := start(t)
	get[summary](f, "POST /v1/studies", bowl)
	get[struct{}](f, "POST /v1/studies/bowl/import", `[{"params": {"x": 0, "kind": "a"}, "results": {"loss": 1}}]`)
	return f
}

func (f *fixture) wantBowlServed() {
	f.t.Helper()
	get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", "")
	get[lode.Trial](f, "GET /v1/studies/bowl/best", "")
	get[[]lode.Prediction](f, "POST /v1/studies/bowl/predict", `[{"x": 0.5, "kind": "b"}]`)
	get[[]lode.Prediction](f, "POST /v1/studies/bowl/predict", strings.Repeat(" ", 2*largestBody)+`[{"x": 0.5, "kind": "b"}]`)
}

func TestEndlessFitsHoldUpNoOtherStudy(t *testing.T) {
	f := startWithBowl(t)
	for _, name := range []string{"one", "two", "three"} { // There are two places.
		get[summary](f, "POST /v1/studies", strings.Replace(bowl, "bowl", name, 1))
		held := make(chan struct{})
		go holdModel(t.Context(), must(must(f.catalog.find(t.Context(), name)).modeled(t.Context())), held)
		<-held
		f.abandon("POST /v1/studies/"+name+"/ask", `{"count": 1000}`)
		f.abandon("GET /v1/studies/"+name+"/best", "")
		f.abandon("POST /v1/studies/"+name+"/import", strings.Repeat(" ", 2*largestBody)+"[]")
	}
	f.fits.await(6)
	f.uploads.await(3)
	f.wantBowlServed()
}

// holdModel keeps a study's model, as a long fit would, until ctx ends.
func holdModel(ctx context.Context, s *study.Study, held chan<- struct{}) {
	_, _ = study.WithHistory(ctx, s, func(*study.History) (struct{}, error) {
		close(held)
		return <-ctx.Done(), nil
	})
}

func TestASlowCreationHoldsUpNoOther(t *testing.T) {
	f := start(t)
	slow := strings.Replace(bowl, "bowl", "slow", 1)
	var checked definition
	if err := checked.UnmarshalJSON([]byte(slow)); err != nil {
		t.Fatal(err)
	}
	defer must(f.fits.enter(t.Context(), lane{checked.text, "check"}, time.Minute))()
	f.abandon("POST /v1/studies", slow)
	f.fits.await(2)
	get[summary](f, "POST /v1/studies", bowl)
	get[summary](f, "POST /v1/studies", strings.Replace(slow, `"seed": 1`, `"seed": 2`, 1))
}

func TestStalledUploadsHoldUpNothing(t *testing.T) {
	f := startWithBowl(t)
	const head = "POST /v1/studies/bowl/import HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
	for _, sent := range []int{0, 0, 100, 100, 3 * largestBody / 2, 3 * largestBody / 2} {
		connection := must(net.Dial("tcp", strings.TrimPrefix(f.url, "http://")))
		defer connection.Close() //nolint:errcheck // The request is given up.
		must(io.WriteString(connection, fmt.Sprintf(head, 100+2*sent, strings.Repeat(" ", sent))))
	}
	for f.buffered.Load() < 2*largestBody {
		time.Sleep(time.Millisecond)
	}
	f.wantBowlServed()
}

func TestLargeBodiesShareABoundOnMemory(t *testing.T) {
	f := start(t, func(s *Server) { s.mostBuffered = largestBody })
	get[summary](f, "POST /v1/studies", bowl)
	for _, c := range []struct{ size, status int }{{largestBody * 3 / 2, 200}, {2*largestBody + 100, 503}, {largestBody * 3 / 2, 200}} {
		if r := f.send("POST /v1/studies/bowl/import", strings.Repeat(" ", c.size)+"[]"); r.status != c.status {
			t.Errorf("%d bytes got %d", c.size, r.status)
		}
		for f.buffered.Load() > 0 {
			time.Sleep(time.Millisecond)
		}
	}
}
