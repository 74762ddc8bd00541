//go:build slow

package report

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/browsertest"
	"github.com/lode/lode/internal/app/study"
)

var pictures = flag.String("pictures", "", "save each page, its picture and its print in this `folder`")

// markup would show itself, as an element or a console error, if a page took it for more than text.
const markup = `</script><!--<img class="injected" src="x">{{.}}"'&amp;`

// reader is a person at a browser.
type reader struct {
	*browsertest.Browser
	t *testing.T
	// folder holds the pages, which the browsers share. opened counts those of this test.
	folder string
	opened int
}

func TestSlowPages(t *testing.T) {
	folder := t.TempDir()
	browsertest.Each(t, func(t *testing.T, browser *browsertest.Browser) {
		for _, c := range []struct {
			name string
			test func(*testing.T, *reader)
		}{
			{"sections", testSections}, {"known", testKnown}, {"noise", testNoise}, {"suspect", testSuspect}, {"front", testFront}, {"three", testThreeObjectives},
			{"failures", testFailures}, {"categories", testCategories}, {"gain", testGain}, {"room", testRoomAndIdle},
			{"print", testPrint}, {"find", testFindAndBrush}, {"whatif", testWhatIf},
		} {
			t.Run(c.name, func(t *testing.T) {
				c.test(t, &reader{Browser: browser.For(t), t: t, folder: folder})
				if errors := browser.Errors(); len(errors) > 0 {
					t.Errorf("the console has %q", errors)
				}
			})
		}
	})
}

// open shows the report on a study, which must make no request.
func (r *reader) open(definition study.Definition, trials []lode.Trial) {
	r.t.Helper()
	r.opened++
	name := filepath.Base(r.t.Name()) + strconv.Itoa(r.opened)
	path := filepath.Join(r.folder, name+".html")
	if _, err := os.Stat(path); err != nil {
		var page bytes.Buffer
		must(0, Write(r.t.Context(), &page, subjectOf(r.t, definition, slices.Clone(trials))))
		must(0, os.WriteFile(path, page.Bytes(), 0o600))
	}
	r.Open("file://" + path)
	if *pictures != "" && strings.Contains(r.t.Name(), "chromium") {
		saved := filepath.Join(*pictures, name)
		must(0, os.WriteFile(saved+".html", must(os.ReadFile(path)), 0o600))
		must(r.Page.Screenshot(playwright.PageScreenshotOptions{Path: new(saved + ".png"), FullPage: new(true)}))
		must(r.Page.PDF(playwright.PagePdfOptions{Path: new(saved + ".pdf"), Format: new("A4")}))
	}
	if errors, requests := r.Errors(), r.Requests(); len(errors) > 0 || slices.ContainsFunc(requests, func(url string) bool { return url != "file://"+path }) {
		r.t.Fatalf("%s: errors %q, requests %q", name, errors, requests)
	}
}

// text returns that of all the elements that a selector matches, with a bar between them.
func (r *reader) text(selector string) string {
	r.t.Helper()
	return r.Eval(`[...document.querySelectorAll(` + strconv.Quote(selector) + `)].map(e => e.innerText ?? e.textContent).join("|").replace(/\s+/g, " ")`)
}

// sees checks what is there now, without waiting.
func (r *reader) sees(selector string, texts ...string) {
	r.t.Helper()
	got := r.text(selector)
	for _, want := range texts {
		if !strings.Contains(got, want) {
			r.t.Errorf("%s lacks %q: %.600q", selector, want, got)
		}
	}
}

func (r *reader) counts(selector string, want int) {
	r.t.Helper()
	if got := r.Eval(`document.querySelectorAll(` + strconv.Quote(selector) + `).length`); got != strconv.Itoa(want) {
		r.t.Errorf("%s matches %s times, want %d", selector, got, want)
	}
}

// box scrolls to the i-th element that a selector matches, and returns its place in the window.
func (r *reader) box(selector string, i int) (box playwright.Rect) {
	r.t.Helper()
	must(fmt.Sscan(r.Eval(fmt.Sprintf(`(e => { e.scrollIntoView({block: "center"}); const b = e.getBoundingClientRect(); return [b.x, b.y, b.width, b.height].join(" "); })(
		document.querySelectorAll(%q)[%d])`, selector, i)), &box.X, &box.Y, &box.Width, &box.Height))
	return box
}

func testSections(t *testing.T, browser *reader) {
	open := func(definition study.Definition, trials []lode.Trial, charts ...string) {
		t.Helper()
		browser.open(definition, trials)
		drawn := browser.Eval(`[...document.querySelectorAll("section:has(svg):not(#parallel)")].map(section => section.id)`)
		if want := strings.Join(charts, ","); drawn != want {
			t.Errorf("%s: charts in %s, want %s", definition.Name, drawn, want)
		}
	}
	plain := study.Definition{Name: "plain", Space: square, Options: lessLoss}
	failure := lode.Trial{State: lode.Failed, Reason: "why" + markup, Params: lode.Params{"x": lode.Number(0.9), "y": lode.Number(0.1)}}

	open(plain, nil)
	browser.sees("#answer", "No trials yet")
	open(plain, []lode.Trial{failure})
	browser.sees("#answer", "Only failures")
	browser.sees("#answer", failure.Reason)
	open(plain, measure(t, square, 1, bowl), "progress")
	browser.sees("#answer", "Too early to say")
	browser.sees("#answer", "Measured loss")

	learning := measure(t, square, 3, bowl)
	for i := range learning {
		learning[i].Step, learning[i].Text = "epoch"+markup, map[string]string{"path": markup}
		learning[i].Curves = map[string][]lode.Interim{"loss": {{Step: 1, Value: 2}, {Step: 2, Value: learning[i].Results["loss"]}}}
	}
	learning[1].State, learning[2].State, learning[2].Results = lode.Pruned, lode.Pending, nil
	learning[1].Number, learning[2].Number = 13, 7
	open(plain, learning, "progress", "curves")
	browser.sees("#curves", "pruned")
	browser.sees("#curves", "still going")
	browser.sees("#answer", "path: "+markup)

	trials := append(measure(t, square, 30, bowl), failure)
	open(plain, trials, "progress", "importance", "slices", "contour", "optimum", "trust")
	browser.Click("#trials th:nth-child(3) button")
	least := slices.MinFunc(trials[:30], func(a, b lode.Trial) int { return int(1e9 * (a.Results["loss"] - b.Results["loss"])) })
	browser.sees("#trials tbody td", "★ "+strconv.Itoa(least.Number))
	browser.Click("#trials button[name=Next]")
	browser.sees("#trials tbody tr:last-child", failure.Reason)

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
	browser.sees("#answer", "For site = b.")
	browser.sees("#answer", "Derived price"+markup+" 6")
	browser.sees("#context tbody tr", "a"+markup+" 0.25")
	open(study.Definition{Name: "workloads", Space: withRole("workload"), Options: priced}, grid, "progress", "slices", "optimum", "trust")
	browser.sees("#answer .settings", "x 0.5")
	browser.sees("#workloads tbody tr", "a"+markup+" 1.")

	mixed := append(lode.Space{lode.Categories("p"+markup, "a"+markup, "b"), lode.LogReal("rate", 1e-5, 1)}, square...)
	two := lode.Options{Objectives: []lode.Objective{{Name: "loss"}, {Name: "r" + markup, Maximize: true}}, Constraints: []string{"memory <= 0.8"}}
	open(study.Definition{Name: "n" + markup, Space: mixed, Options: two}, measure(t, mixed, 20, func(p lode.Params) lode.Results {
		return lode.Results{"loss": bowl(p)["loss"], "r" + markup: p["x"].Float(), "memory": p["y"].Float()}
	}), "progress", "front", "importance", "slices", "contour", "trust")
	browser.Choose("#contour .controls + .controls label:last-child select", 3)
	browser.Choose("#slices select", 1)
	browser.sees("#slices p", "The predicted r"+markup)
	browser.sees("#slices svg", "a</scr")
	browser.sees("h1", "n"+markup)
	browser.sees("#trials", "a"+markup)
	if injected, errors := browser.Eval(`document.querySelectorAll(".injected").length`), browser.Errors(); injected != "0" || len(errors) > 0 {
		t.Errorf("%s injected elements, errors %q", injected, errors)
	}
}
