package server

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/lode/lode"
)

// occupy takes the turn of a study, as long fits would, until free is called.
func (f *fixture) occupy(study string) (free func()) {
	model, views := must(f.fits.enter(f.t.Context(), modelLane(study), time.Minute)), must(f.fits.enter(f.t.Context(), lane{study, "views"}, time.Minute))
	return func() {
		model()
		views()
	}
}

func (f *fixture) awaitQueued(count int) {
	for q := &must(f.catalog.find(f.t.Context(), "bowl")).asks; ; time.Sleep(time.Millisecond) {
		q.mutex.Lock()
		queued := len(q.waiting)
		q.mutex.Unlock()
		if queued == count {
			return
		}
	}
}

func TestQueuedAsksShareATurn(t *testing.T) {
	f := start(t)
	stored := must(f.db.Find(t.Context(), get[summary](f, "POST /v1/studies", bowl).Name))
	free := f.occupy("bowl")
	bodies := []string{`{"key": "a", "count": 2}`, `{}`, `{"key": "a", "count": 2}`, `{"key": "b", "count": 40, "within_budget": true}`, `{"count": 3, "same": ["kind"]}`}
	answers := make([][]lode.Trial, len(bodies))
	var clients sync.WaitGroup
	for i, body := range bodies {
		clients.Go(func() { answers[i] = get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", body) })
		f.awaitQueued(i + 1)
	}
	free()
	clients.Wait()
	var spans []string
	for _, trials := range append(answers, get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", `{"key": "b"}`)) {
		spans = append(spans, fmt.Sprint(trials[0].Number, "+", len(trials)))
	}
	if turns := must(f.db.Revision(t.Context(), stored.ID)); turns != 2 || !slices.Equal(spans, []string{"0+2", "2+1", "0+2", "3+27", "30+3", "3+27"}) {
		t.Errorf("%d turns gave %v", turns, spans)
	}
	if held := answers[4]; held[0].Params["kind"] != held[1].Params["kind"] || held[0].Params["kind"] != held[2].Params["kind"] {
		t.Errorf("kind differs in %v", held)
	}
}

func TestAFiniteSpaceRunsOut(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", `{"name": "few", "minimize": "loss", "parameters": {"x": {"values": [1, 2, 3]}}}`)
	for _, want := range []int{2, 1, 0, 0} {
		if got := get[[]lode.Trial](f, "POST /v1/studies/few/ask", `{"count": 2}`); len(got) != want {
			t.Errorf("got %v, want %d", got, want)
		}
	}
}

func TestABusyStudyRefusesFitsButNotResults(t *testing.T) {
	f := start(t, func(s *Server) { s.patience.core = 200 * time.Millisecond })
	get[summary](f, "POST /v1/studies", bowl)
	get[struct{}](f, "POST /v1/studies/bowl/import", `[{"params": {"x": 0, "kind": "a"}}]`)
	defer f.occupy("bowl")()
	for _, line := range []string{"POST /v1/studies/bowl/ask", "GET /v1/studies/bowl/best", "GET /dashboard/bowl/belief"} {
		r := f.send(line, "")
		if f.refuses(r, 503, "", "busy"); r.header.Get("Retry-After") == "" {
			t.Errorf("%s has no Retry-After", line)
		}
	}
	get[lode.Trial](f, "POST /v1/studies/bowl/tell", `{"number": 0, "results": {"loss": 1}}`)
	if trials := get[[]lode.Trial](f, "GET /v1/studies/bowl/trials", ""); len(trials) != 1 || trials[0].State != lode.Complete {
		t.Errorf("trials %v", trials)
	}
}

func TestShutdownLetsRequestsFinish(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", bowl)
	free := f.occupy("bowl")
	answer := make(chan []lode.Trial)
	go func() { answer <- get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", "") }()
	f.awaitQueued(1)
	go f.stop()
	for ; ; time.Sleep(time.Millisecond) {
		connection, err := net.Dial("tcp", strings.TrimPrefix(f.url, "http://"))
		if err != nil || connection.Close() != nil {
			break
		}
	}
	free()
	if trials := <-answer; len(trials) != 1 {
		t.Errorf("got %v", trials)
	}
}
