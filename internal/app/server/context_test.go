package server

import (
	"net/http"
	"testing"

	"github.com/lode/lode"
)

func TestAContextIsGivenAndReported(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", `{"name": "oven", "minimize": "waste", "derived": {"waste": "2 * loss"}, "parameters": {
		"x": {"min": 0, "max": 1}, "site": {"values": ["a, b", "c"], "role": "context"}}}`)
	asked := get[[]lode.Trial](f, "POST /v1/studies/oven/ask", `{"count": 2, "given": {"site": "c"}, "where": ["x >= 0.7"]}`)
	if p := asked[1].Params; p["site"].String() != "c" || p["x"].Float() < 0.7 {
		t.Errorf("asked %+v", asked)
	}
	get[lode.Trial](f, "POST /v1/studies/oven/tell", `{"number": 0, "results": {"loss": 1}}`)
	told := get[lode.Trial](f, "POST /v1/studies/oven/tell", `{"number": 1, "results": {"loss": 4, "site": "a, b"}}`)
	if told.Params["site"].String() != "a, b" || told.Results["waste"] != 8 {
		t.Errorf("told %+v", told)
	}
	if best := get[lode.Trial](f, "GET /v1/studies/oven/best?given=site%3Dc", ""); best.Number != 0 {
		t.Errorf("best %+v", best)
	}
	front := get[[]lode.Trial](f, "GET /v1/studies/oven/front?given=site%3Da%2C+b&where=x+%3C+0.5", "")
	if p := front[0].Params; front[0].Number != -1 || p["site"].String() != "a, b" || p["x"].Float() >= 0.5 {
		t.Errorf("front %+v", front)
	}
	f.refuses(f.send("POST /v1/studies/oven/ask", `{"given": {"sight": "c"}}`), http.StatusUnprocessableEntity, "body.given.sight", "no such context")
	f.refuses(f.send("GET /v1/studies/oven/best?where=x+%3E+2", ""), http.StatusUnprocessableEntity, "query.where[0]", "no point")
}
