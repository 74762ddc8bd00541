package server

import (
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/browsertest"
	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/study"
)

func TestDashboardInABrowser(t *testing.T) { browsertest.Each(t, testDashboard) }

// unexpected leaves out what a console says of each request that is refused or lost.
func unexpected(errors []string) []string {
	return slices.DeleteFunc(errors, func(text string) bool { return strings.HasPrefix(text, "Failed to load resource") })
}

func testDashboard(t *testing.T, browser *browsertest.Browser) {
	const name, token = `<img class="injected" src="x">/?#`, "0123456789abcdef"
	f := start(t)
	elsewhere := f.beginElsewhere("name: '"+name+"'\nminimize: loss\nparameters: {x: {min: 0, max: 1}}", study.Refuse)

	browser.Open(f.url)
	browser.Click("#studies a")
	browser.Await("h1", name)
	browser.Await("#answer", "No trials yet")

	browser.Click("button[name=ask]")
	browser.Type("form.trial input", "0,25")
	must(importer.Import(t.Context(), elsewhere, []lode.Trial{{State: lode.Complete, Params: lode.Params{"x": lode.Number(0.125)}, Results: lode.Results{"loss": 7.5}}}))
	browser.Await("#trials tbody tr", "7.5")
	browser.Await("#answer", "Trial 1")

	browser.Click("button[name=complete]") // What was typed has outlived those updates.
	browser.Await("form.trial .problem", `not "0,25"`)
	browser.Type("form.trial input", "0.25")
	browser.Click("button[name=complete]")
	browser.Await("#answer", "Trial 0")
	browser.Await("#answer", "Too early to say")

	browser.Click("button[name=ask]")
	browser.Type("[data-number='2'] [name=reason]", name)
	browser.Click("[data-number='2'] [name=failed]")
	browser.Await("#trials tbody tr", name)
	if trials := must(elsewhere.Trials(t.Context())); len(trials) != 3 || trials[0].Results["loss"] != 0.25 || trials[2].State != lode.Failed {
		t.Errorf("stored %+v", trials)
	}
	requests := browser.Requests()
	if len(requests) == 0 {
		t.Error("no request was seen")
	}
	foreign := slices.DeleteFunc(requests, func(url string) bool { return strings.HasPrefix(url, f.url) })
	if injected, errors := browser.Eval(`document.querySelectorAll(".injected").length`), browser.Errors(); injected != "0" || len(unexpected(errors))+len(foreign) > 0 {
		t.Errorf("%s injected elements, errors %q, requests to %q", injected, errors, foreign)
	}

	browser.Open(start(t, func(s *Server) { s.config.Token = token }).url)
	browser.Type("input[name=token]", "wrong")
	browser.Click("#token button")
	browser.Await("#token", "wrong")
	browser.Type("input[name=token]", token)
	browser.Click("#token button")
	browser.Await("#studies", "no study yet")
	browser.Open("about:blank") // A connection that it opened ahead of need would hold up the shutdown.
}
