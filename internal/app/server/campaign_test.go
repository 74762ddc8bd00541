//go:build slow

package server

import (
	"flag"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/browsertest"
	"github.com/lode/lode/internal/app/servertest"
	"github.com/lode/lode/internal/app/table"
)

var pictures = flag.String("pictures", "", "save the pictures of the laboratory's first page in this `folder`")

// firstResults and pretendYield are those of docs/first-laboratory.md.
const firstResults = `temp,minutes,solvent,yield
60,30,ethanol,31
100,30,toluene,28
80,90,water,18
40,120,toluene,12
120,60,ethanol,50
70,15,water,9
`

func pretendYield(point lode.Params) float64 {
	most := map[string]float64{"ethanol": 90, "toluene": 55, "water": 22}[point["solvent"].String()]
	temp, minutes := point["temp"].Float(), point["minutes"].Float()
	off := (temp - 95) / 50
	return math.Round(10*most*math.Exp(-off*off)*minutes/(minutes+22)) / 10
}

// trial selects a part of a trial's form.
func trial(number int, part string) string {
	return fmt.Sprintf("#next [data-number='%d'] %s", number, part)
}

const yieldField = "[name='result yield']"

func TestSlowCampaign(t *testing.T) {
	postgres := servertest.StartPostgres(t)
	browsertest.Each(t, func(t *testing.T, browser *browsertest.Browser) {
		t.Run("sqlite", func(t *testing.T) {
			f, _ := startInFolder(t)
			runCampaign(f, browser.For(t), "the folder")
		})
		t.Run("postgres", func(t *testing.T) {
			runCampaign(startAt(t, postgres.NewPlace(t)), browser.For(t), "the database postgres://")
		})
	})
}

// runCampaign follows the laboratory's first page.
func runCampaign(f *fixture, browser *browsertest.Browser, place string) {
	t, folder := f.t, f.t.TempDir()
	defer browser.Open("about:blank")
	browser.Resize(1120, 800)
	browser.Open(f.url)
	browser.Await("#studies", "There is no study yet in "+place)
	if strings.Contains(browser.Eval("document.body.innerText"), servertest.Password) {
		t.Error("the page shows the database's password")
	}

	browser.Click("a[href='?new']")
	browser.Upload("input[name=workbook]", writeFile(t, filepath.Join(folder, "results.csv"), firstResults))
	browser.Await("#starter", `maximise "yield"`)
	browser.Type("[name=name]", "coupling")
	for row, numbers := range [][3]string{{"40", "140", "5"}, {"15", "180", "15"}} {
		browser.Choose(fmt.Sprintf(".parameter:nth-child(%d) [name=kind]", row+1), 0)
		for i, key := range []string{"min", "max", "step"} {
			browser.Type(fmt.Sprintf(".parameter:nth-child(%d) [name=%s]", row+1, key), numbers[i])
		}
	}
	browser.Click("#definition summary")
	browser.Type("[name=more]", "seed: 1")
	browser.Click("#definition summary")
	f.picture(browser, "new", "#starter", "#definition")
	browser.Click("[name=save]")
	browser.Await("#tools", "Created the study with 6 trials")

	for round := range 3 {
		browser.Type("[name=count]", "4")
		browser.Click("[name=ask]")
		first := 6 + 4*round
		browser.Await("#suggest", fmt.Sprintf("Suggested trials %d to %d", first, first+3))
		for _, next := range f.trials("coupling")[first:] {
			typed := fmt.Sprint(pretendYield(next.Params))
			if next.Number == 9 { // The point is left out.
				typed = fmt.Sprint(10 * pretendYield(next.Params))
			}
			if browser.Type(trial(next.Number, yieldField), typed); next.Number == 8 {
				f.picture(browser, "batch", "#tools", "#next")
			}
			browser.Press(trial(next.Number, yieldField), "Enter")
			browser.Await(trial(next.Number, ".status"), "saved: yield = "+typed)
		}
		if round == 0 {
			browser.Click("[name='edit 9']")
			browser.Type("#mend "+yieldField, fmt.Sprint(pretendYield(f.trials("coupling")[9].Params)))
			browser.Click("#mend [name=complete]")
			browser.Await("#mend .status", "saved")
			browser.Click("#mend [name=close]")
		}
	}
	browser.Await("#answer .settings", "ethanol")
	browser.Until(`!document.querySelector("#answer").innerText.includes("updating")`)
	f.picture(browser, "answer", "#answer", "#progress")

	path, file := filepath.Join(folder, "coupling.xlsx"), must(f.catalog.find(t.Context(), "coupling")).file
	browser.Download("[name=download]", path)
	rows, highest := must(table.ReadResults(path, file.Space, file.Measures)), 0.0
	for _, row := range rows[6:] {
		if highest = max(highest, row.Results["yield"]); row.Results["yield"] != pretendYield(row.Params) {
			t.Errorf("the workbook has %+v", row)
		}
	}
	if len(rows) != 18 || highest < 70 {
		t.Errorf("%d rows reach %v of a possible 80", len(rows), highest)
	}
	browser.Upload("input[name=results]", path)
	browser.Await("#tools", "0 trials added, 0 updated, 18 known already")
	if errors := browser.Errors(); len(unexpected(errors)) > 0 {
		t.Errorf("the console has %q", errors)
	}
}

// picture saves the page from the top of one element to the foot of another.
func (f *fixture) picture(browser *browsertest.Browser, name, from, to string) {
	if *pictures == "" || !strings.HasSuffix(f.t.Name(), "chromium/sqlite") {
		return
	}
	browser.Until(`!document.querySelector("form[aria-disabled]")`)
	var top, foot float64
	must(fmt.Sscan(browser.Eval(fmt.Sprintf(`[[%q, "top"], [%q, "bottom"]].map(([selector, side]) =>
		scrollY + document.querySelector(selector).closest("main > *").getBoundingClientRect()[side]).join(" ")`, from, to)), &top, &foot))
	must(browser.Page.Screenshot(playwright.PageScreenshotOptions{
		Path: new(filepath.Join(*pictures, "dashboard-"+name+".png")), FullPage: new(true), Clip: &playwright.Rect{Y: top - 8, Width: 1120, Height: foot - top + 16},
	}))
}
