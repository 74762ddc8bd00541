package server

import (
	"fmt"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

func TestAStudyFromStartToEnd(t *testing.T) {
	f := start(t)
	if created := get[summary](f, "POST /v1/studies", bowl); !reflect.DeepEqual(created.Parameters, []string{"x", "kind"}) {
		t.Errorf("created %+v", created)
	}
	for range 8 {
		for _, trial := range get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", `{"count": 4, "within_budget": true}`) {
			loss := math.Pow(trial.Params["x"].Float()-0.3, 2)
			get[lode.Trial](f, "POST /v1/studies/bowl/tell", fmt.Sprintf(`{"number": %d, "results": {"loss": %v}}`, trial.Number, loss))
		}
	}
	if r := f.send("POST /v1/studies/bowl/ask", `{"within_budget": true}`); r.body != "[]\n" {
		t.Errorf("past the budget: %s", r.body)
	}
	if got := get[summary](f, "GET /v1/studies/bowl", "").Trials; len(got) != 1 || got[lode.Complete] != 30 {
		t.Errorf("trials %v", got)
	}
	best, front := get[lode.Trial](f, "GET /v1/studies/bowl/best", ""), get[[]lode.Trial](f, "GET /v1/studies/bowl/front", "")
	if math.Abs(best.Params["x"].Float()-0.3) > 0.03 || len(front) != 1 || front[0].Number != best.Number {
		t.Errorf("best %+v, front %+v", best, front)
	}
	at := get[[]lode.Prediction](f, "POST /v1/studies/bowl/predict", `[{"x": 0.5, "kind": "a"}]`)
	if math.Abs(at[0].Predicted["loss"].Mean-0.04) > 0.02 {
		t.Errorf("predicted %+v", at)
	}
}

func TestRepeatsChangeNothing(t *testing.T) {
	f := start(t)
	const rows = `[{"params": {"x": 0.5, "kind": "a"}, "results": {"loss": 2}}, {"params": {"x": 0.6, "kind": "b"}, "state": "failed"}]`
	for _, request := range [][2]string{
		{"POST /v1/studies", bowl},
		{"POST /v1/studies/bowl/ask", `{"count": 2, "key": "k"}`},
		{"POST /v1/studies/bowl/tell", `{"number": 0, "results": {"loss": 1}}`},
		{"POST /v1/studies/bowl/tell", `{"number": 1, "state": "failed", "reason": "no memory"}`},
		{"POST /v1/studies/bowl/tell", `{"number": 0, "results": {"loss": 3}, "correct": true}`},
	} {
		if first, second := f.send(request[0], request[1]), f.send(request[0], request[1]); first.status != 200 || first.body != second.body {
			t.Errorf("%v: %s then %s", request, first.body, second.body)
		}
	}
	first, second := get[importer.Imported](f, "POST /v1/studies/bowl/import", rows), get[importer.Imported](f, "POST /v1/studies/bowl/import", rows)
	own := get[importer.Imported](f, "POST /v1/studies/bowl/import", f.send("GET /v1/studies/bowl/trials", "").body)
	if first.Added != 2 || second.Unchanged != 2 || own != (importer.Imported{Unchanged: 4}) {
		t.Errorf("imported %+v, %+v, and its own trials %+v", first, second, own)
	}
}

func TestPaging(t *testing.T) {
	f := start(t)
	for _, name := range []string{"a/b c", "d&e?", "f"} {
		get[summary](f, "POST /v1/studies", strings.Replace(bowl, "bowl", name, 1))
	}
	path := "/v1/studies/" + url.PathEscape("a/b c")
	get[[]lode.Trial](f, "POST "+path+"/ask", `{"count": 5}`)
	follow := func(path, field string) (pages string) {
		for query := "?limit=2"; query != ""; pages += "|" {
			for _, item := range get[[]map[string]any](f, "GET "+path+query, "") {
				pages += fmt.Sprint(item[field], ",")
			}
			query, _, _ = strings.Cut(strings.TrimPrefix(f.send("GET "+path+query, "").header.Get("Link"), "<"), ">")
		}
		return pages
	}
	if studies, trials := follow("/v1/studies", "name"), follow(path+"/trials", "number"); studies != "a/b c,d&e?,|f,|" || trials != "0,1,|2,3,|4,|" {
		t.Errorf("pages %s and %s", studies, trials)
	}
}

func TestErrorsNameTheField(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", bowl)
	f.refuses(f.send("GET /v1/studies/bowl/best", ""), 409, "", "no complete trial")
	get[[]lode.Trial](f, "POST /v1/studies/bowl/ask", `{"count": 2}`)
	get[lode.Trial](f, "POST /v1/studies/bowl/tell", `{"number": 0, "results": {"loss": 1}}`)
	edited := func(old, with string) string { return strings.Replace(bowl, old, with, 1) }
	for _, c := range []struct {
		path, body       string
		status           int
		location, reason string
	}{
		{"", edited(`"max": 1`, `"max": 2`), 409, "body.name", "already"},
		{"", edited(`"max": 1`, `"max": "high"`), 422, "body.parameters.x.max", "number"},
		{"", edited(`"seed"`, `"sead"`), 422, "body.sead", "seed"},
		{"", edited(`"name": "bowl",`, ``), 422, "body", "name"},
		{"", edited(`"bowl"`, `".."`), 422, "body.name", "path"},
		{"", edited(`"seed": 1`, `"candidates": "pool.csv"`), 422, "body.candidates", "reads no file"},
		{"", edited(`"seed": 1`, `"command": ["true"]`), 422, "body.command", "runs no command"},
		{"", `{"name": `, 400, "body", "JSON"},
		{"/none/ask", `{}`, 404, "path.study", `"none"`},
		{"/bowl/ask", `{"count": 1001}`, 422, "body.count", "1000"},
		{"/bowl/ask", `{"count": 0}`, 422, "body.count", "1"},
		{"/bowl/ask", `{"n": 2}`, 422, "body.n", "unexpected"},
		{"/bowl/ask?count=2", `{}`, 422, "query.count", "unknown"},
		{"/bowl/ask", `{"same": ["kinds"]}`, 422, "body.same[0]", `"kind"`},
		{"/bowl/tell", `{"results": {"loss": 1}}`, 422, "body", "number"},
		{"/bowl/tell", `{"number": 2, "results": {"loss": 1}}`, 404, "body.number", "does not exist"},
		{"/bowl/tell", `{"number": 0, "results": {"loss": 2}}`, 409, "body.correct", "loss=1"},
		{"/bowl/tell", `{"number": 1, "results": {"los": 2}}`, 422, "body.results", "loss"},
		{"/bowl/tell", `{"number": 1, "results": {"loss": null}}`, 422, "body.results.loss", "number"},
		{"/bowl/tell", `{"number": 1}`, 422, "body.results", "needs its results"},
		{"/bowl/tell", `{"number": 1, "reason": "crashed"}`, 422, "body.reason", "failed"},
		{"/bowl/import", `[{"params": {"x": 0, "kind": "a"}}, {"params": {"x": "low", "kind": "a"}}]`, 422, "body[1].x", "number"},
		{"/bowl/import", `[{"params": {"x": 0, "kind": "a"}, "results": {"los": 1}}]`, 422, "body[0].results", "loss"},
		{"/bowl/import", `[{"params": {"x": 0, "kind": "a"}}, {"params": {"x": 0}}]`, 422, "body[1].params", `"kind"`},
		{"/bowl/import", `[{"params": {"x": 0, "kind": "a"}, "result": {}}]`, 422, "body[0].result", "unexpected"},
		{"/bowl/import", `[{"params": {"x": 1e999}}]`, 422, "body[0]", "1e999"},
		{"/bowl/import", `[{"reason": "` + strings.Repeat("a", largestBody) + `"}]`, 413, "body[0]", "1 MB"},
		{"/bowl/import", ` {}`, 422, "body", "array"},
		{"/bowl/import", `null`, 422, "body", "array"},
		{"/bowl/import", `[{`, 422, "body", "JSON"},
		{"/bowl/import", ``, 400, "", "required"},
		{"/bowl/predict", "[" + strings.Repeat("{},", 10_000) + "{}]", 422, "body", "10,000"},
		{"/bowl/predict", `[{"x": 0, "kind": "a"}, {"x": "low", "kind": "a"}]`, 422, "body[1].x", "number"},
		{"/bowl/predict", `[{"x": null, "kind": "a"}]`, 422, "body[0].x", ""},
		{"/bowl/trials", `{}`, 404, "", "openapi.json"},
	} {
		f.refuses(f.send("POST /v1/studies"+c.path, c.body), c.status, c.location, c.reason)
	}
	if got := get[summary](f, "GET /v1/studies/bowl", "").Trials; !reflect.DeepEqual(got, map[lode.State]int{lode.Complete: 1, lode.Pending: 1}) {
		t.Errorf("the refusals left %v", got)
	}
}

// beginElsewhere opens a study file as another process would, with a connection of its own.
func (f *fixture) beginElsewhere(text string, onEdit study.OnEdit) *study.Study {
	path := filepath.Join(filepath.Dir(f.path), "local.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
	return must(study.Begin(f.t.Context(), openStore(f.t, f.path), study.DefinitionOf(must(studyfile.Load(path))), onEdit))
}

func TestEditsElsewhereAreFollowed(t *testing.T) {
	f := start(t)
	for _, c := range []struct {
		low    float64
		onEdit study.OnEdit
		number int
	}{{0, study.Refuse, 0}, {10, study.Refuse, 1}, {10, study.Fresh, 0}} {
		f.beginElsewhere(fmt.Sprintf("minimize: loss\nenv: {KEY: secret}\ncommand: [train]\nparameters: {x: {min: %v, max: %v}}", c.low, c.low+1), c.onEdit)
		trial := get[[]lode.Trial](f, "POST /v1/studies/local/ask", "")[0]
		if x := trial.Params["x"].Float(); trial.Number != c.number || x < c.low || x > c.low+1 {
			t.Errorf("%+v gave %+v", c, trial)
		}
	}
	for _, path := range []string{"/v1/studies", "/v1/studies/local", "/dashboard/local/history", "/dashboard/local/belief"} {
		if r := f.send("GET "+path, ""); r.status != 200 || strings.Contains(r.body, "secret") {
			t.Errorf("%s: %d %s", path, r.status, r.body)
		}
	}
}

func TestAStudyWithCandidatesIsServedWithoutTheirFile(t *testing.T) {
	f := start(t)
	pool := filepath.Join(filepath.Dir(f.path), "pool.csv")
	if err := os.WriteFile(pool, []byte("x,kind\n1,a\n2,b\n3,a\n4,b\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	must(f.beginElsewhere("minimize: loss\ncandidates: pool.csv\nparameters: [x, kind]", study.Refuse).Ask(t.Context(), study.Batch{Count: 3}, ""))
	if err := os.Remove(pool); err != nil {
		t.Fatal(err)
	}
	for number := range 3 {
		get[lode.Trial](f, "POST /v1/studies/local/tell", fmt.Sprintf(`{"number": %d, "results": {"loss": %d}}`, number, -number))
	}
	if seen := get[view](f, "GET /dashboard/local/belief", ""); seen.Belief.Best == nil || seen.Belief.Advice.Verdict != "Yes." {
		t.Errorf("belief %+v", seen.Belief)
	}
	f.refuses(f.send("POST /v1/studies/local/ask", ""), 409, "", "reads no file")
}

func TestFewStudiesStayInMemory(t *testing.T) {
	f := start(t)
	for i := range mostOpen + 1 {
		get[summary](f, "POST /v1/studies", strings.Replace(bowl, "bowl", fmt.Sprint(i), 1))
		get[summary](f, fmt.Sprint("GET /v1/studies/", i), "")
	}
	trials := get[[]lode.Trial](f, "POST /v1/studies/0/ask", "")
	if f.stop(); len(trials) != 1 || len(f.catalog.open) != mostOpen {
		t.Errorf("%d trials, %d studies open", len(trials), len(f.catalog.open))
	}
}
