package report

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/browsertest"
	"github.com/lode/lode/internal/app/study"
)

// markup would show itself, as an element or a console error, if a page took it for more than text.
const markup = `</script><!--<img class="injected" src="x">{{.}}"'&amp;`

func TestPagesInABrowser(t *testing.T) { browsertest.Each(t, testPages) }

func testPages(t *testing.T, browser *browsertest.Browser) {
	open := func(definition study.Definition, trials []lode.Trial, charts ...string) {
		t.Helper()
		var page bytes.Buffer
		path := filepath.Join(t.TempDir(), "report.html")
		if err := Write(t.Context(), &page, subjectOf(t, definition, trials)); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, page.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		browser.Open("file://" + path)
		if errors, requests := browser.Errors(), browser.Requests(); len(errors) > 0 || slices.ContainsFunc(requests, func(url string) bool { return url != "file://"+path }) {
			t.Fatalf("%s: errors %q, requests %q", definition.Name, errors, requests)
		}
		drawn := browser.Eval(`[...document.querySelectorAll("section:has(svg)")].map(section => section.id)`)
		if want := strings.Join(charts, ","); drawn != want {
			t.Errorf("%s: charts in %s, want %s", definition.Name, drawn, want)
		}
	}
	plain := study.Definition{Name: "plain", Space: square, Options: lessLoss}
	failure := lode.Trial{State: lode.Failed, Reason: "why" + markup, Params: lode.Params{"x": lode.Number(0.9), "y": lode.Number(0.1)}}

	open(plain, nil)
	browser.Await("#answer", "No trials yet")
	open(plain, []lode.Trial{failure})
	browser.Await("#answer", "Only failures")
	browser.Await("#answer", failure.Reason)
	open(plain, measure(t, square, 1, bowl), "progress")
	browser.Await("#answer", "Too early to say")
	browser.Await("#answer", "Measured loss")

	learning := measure(t, square, 3, bowl)
	for i := range learning {
		learning[i].Step, learning[i].Text = "epoch"+markup, map[string]string{"path": markup}
		learning[i].Curves = map[string][]lode.Interim{"loss": {{Step: 1, Value: 2}, {Step: 2, Value: learning[i].Results["loss"]}}}
	}
	learning[1].State, learning[2].State, learning[2].Results = lode.Pruned, lode.Pending, nil
	learning[1].Number, learning[2].Number = 13, 7
	open(plain, learning, "progress", "curves")
	browser.Await("#curves", "pruned")
	browser.Await("#curves", "still going")
	browser.Await("#answer", "path: "+markup)

	trials := append(measure(t, square, 30, bowl), failure)
	open(plain, trials, "progress", "importance", "slices", "contour", "optimum", "trust")
	browser.Click("#trials th:nth-child(3) button")
	least := slices.MinFunc(trials[:30], func(a, b lode.Trial) int { return int(1e9 * (a.Results["loss"] - b.Results["loss"])) })
	browser.Await("#trials tbody td", "★ "+strconv.Itoa(least.Number))
	browser.Click("#trials .controls button:last-of-type")
	browser.Await("#trials tbody tr:last-child", failure.Reason)

	withRole := func(role string) lode.Space {
		site := lode.Categories("site", "a"+markup, "b")
		site.Role = role
		return lode.Space{lode.Levels("x", 0, 0.25, 0.5, 0.75, 1), site}
	}
	var grid []lode.Trial
	for _, x := range withRole("")[0].Values {
		for i, site := range withRole("")[1].Values {
			off := x.Float() - 0.25 - 0.5*float64(i)
			grid = append(grid, lode.Trial{State: lode.Complete, Params: lode.Params{"x": x, "site": site}, Results: lode.Results{"loss": 1 + off*off}})
		}
	}
	priced := lode.Options{Objectives: lessLoss.Objectives, Derived: map[string]string{"price" + markup: "8 * x"}}
	open(study.Definition{Name: "context", Space: withRole("context"), Options: priced}, grid, "progress", "importance", "slices", "contour", "optimum", "trust")
	browser.Await("#answer", "For site = b.")
	browser.Await("#answer", "Derived price"+markup+" 6")
	browser.Await("#context tbody tr", "a"+markup+" 0.25")
	open(study.Definition{Name: "workloads", Space: withRole("workload"), Options: priced}, grid, "progress", "slices", "optimum", "trust")
	browser.Await("#answer .settings", "x 0.5")
	browser.Await("#workloads tbody tr", "a"+markup+" 1.")

	mixed := append(lode.Space{lode.Categories("p"+markup, "a"+markup, "b"), lode.LogReal("rate", 1e-5, 1)}, square...)
	two := lode.Options{Objectives: []lode.Objective{{Name: "loss"}, {Name: "r" + markup, Maximize: true}}, Constraints: []string{"memory <= 0.8"}}
	open(study.Definition{Name: "n" + markup, Space: mixed, Options: two}, measure(t, mixed, 20, func(p lode.Params) lode.Results {
		return lode.Results{"loss": bowl(p)["loss"], "r" + markup: p["x"].Float(), "memory": p["y"].Float()}
	}), "progress", "front", "importance", "slices", "contour", "trust")
	browser.Choose("#contour .controls + .controls label:last-child select", 3)
	browser.Choose("#slices select", 1)
	browser.Await("#slices p", "The predicted r"+markup)
	browser.Await("#slices .letters", "A a"+markup)
	browser.Await("h1", "n"+markup)
	browser.Await("#trials", "a"+markup)
	if injected, errors := browser.Eval(`document.querySelectorAll(".injected").length`), browser.Errors(); injected != "0" || len(errors) > 0 {
		t.Errorf("%s injected elements, errors %q", injected, errors)
	}
}
