package server

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lode/lode"
)

func TestInterimReportsAndText(t *testing.T) {
	const tell = "POST /v1/studies/bowl/tell"
	f := start(t)
	get[summary](f, "POST /v1/studies", strings.Replace(bowl, `"seed"`, `"prune": {"step": "epoch"}, "policy": "random", "seed"`, 1))
	get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", `{"count": 8}`)
	report := func(number, epoch int, loss float64) reply {
		return f.send(tell, fmt.Sprintf(`{"number": %d, "interim": true, "results": {"epoch": %d, "loss": %v, "path": "ckpt/%[1]d.pt"}}`, number, epoch, loss))
	}
	for number := range 6 {
		level := 1 - 0.02*float64(number) // Each beats those before it.
		for epoch := 1; epoch < 10; epoch++ {
			if r := report(number, epoch, level+1/float64(epoch)); !strings.Contains(r.body, `"prune":false`) {
				t.Fatalf("trial %d at epoch %d: %s", number, epoch, r.body)
			}
		}
		if got := get[told](f, tell, fmt.Sprintf(`{"number": %d, "results": {"epoch": 10, "loss": %v}}`, number, level+0.1)); got.Warning != "" || len(got.Curves["loss"]) != 10 {
			t.Errorf("got %+v with %q", got.Trial, got.Warning)
		}
	}
	prunes := func(epoch int) bool { return strings.Contains(report(6, epoch, 50).body, `"prune":true`) }
	epoch := 1
	for epoch < 10 && !prunes(epoch) {
		epoch++
	}
	pruned := get[[]lode.Trial](f, "GET /v1/studies/bowl/trials?from=6", "")[0]
	if !prunes(epoch) || pruned.State != lode.Pruned || pruned.Results["loss"] != 50 || len(pruned.Curves["loss"]) != epoch {
		t.Errorf("after epoch %d it is %+v", epoch, pruned)
	}
	if best := get[lode.Trial](f, "GET /v1/studies/bowl/best", ""); best.Text["path"] != fmt.Sprintf("ckpt/%d.pt", best.Number) {
		t.Errorf("the best is %+v", best)
	}
	f.refuses(report(0, 11, 1), 409, "body.interim", "already complete")
	f.refuses(report(9, 1, 1), 404, "body.number", "does not exist")
	f.refuses(f.send(tell, `{"number": 7, "interim": true, "results": {"loss": 1}}`), 422, "body.results", "needs epoch=NUMBER")
	f.refuses(f.send(tell, `{"number": 7, "interim": true, "state": "failed"}`), 422, "body.interim", "only")
	f.refuses(f.send(tell, `{"number": 7, "results": {"loss": "1"}}`), 422, "body.results.loss", "must be a number")
	if got := get[told](f, tell, `{"number": 7, "results": {"epoch": 1, "loss": 2}}`); !strings.Contains(got.Warning, "usually go on to 10") {
		t.Errorf("the warning is %q", got.Warning)
	}
}

// A result's name may quote the remedy of a conflict.
func TestStatusDoesNotDependOnAMessage(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", bowl)
	get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", "{}")
	f.refuses(f.send("POST /v1/studies/bowl/tell", `{"number": 0, "results": {"a; pass --correct": 1}}`), 422, "body.results", "expected the result loss")
}
