//go:build slow

package server

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/browsertest"
	"github.com/lode/lode/internal/app/study"
)

// visit is a browser on the study "lab", which it reaches over a network that can fail.
type visit struct {
	*fixture
	*browsertest.Browser
	// fault is "", "down", "hung", or "lossy" for losing the answer to every POST.
	fault   atomic.Value
	address string
}

func TestSlowMishaps(t *testing.T) {
	browsertest.Each(t, func(t *testing.T, browser *browsertest.Browser) {
		for name, test := range map[string]func(*visit){
			"a slip is mended or undone": (*visit).slip, "a double-click acts once": (*visit).doubleClicks, "what is typed stays": (*visit).typingStays,
			"a reason means a failure": (*visit).reasons, "the server is away": (*visit).outages, "a run": (*visit).duringARun,
			"nothing jumps": (*visit).steadiness, "a phone": (*visit).phone, "curves": (*visit).curves, "tables": (*visit).tables, "a plate": (*visit).plate,
		} {
			t.Run(name, func(t *testing.T) {
				v := &visit{fixture: start(t), Browser: browser.For(t)}
				get[summary](v.fixture, "POST /v1/studies", limited)
				v.do("suggest", `{"count": 3}`)
				network := httptest.NewServer(v.network())
				defer network.Close()
				defer v.Open("about:blank")
				v.address = network.URL
				v.Resize(1200, 900)
				v.Open(v.address + "/?study=lab")
				test(v)
				if errors := unexpected(v.Errors()); len(errors) > 0 {
					t.Errorf("the console has %q", errors)
				}
			})
		}
	})
}

func (v *visit) network() http.HandlerFunc {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(v.url)))
	proxy.ErrorLog, proxy.Transport = v.config.Log, http.DefaultClient.Transport
	return func(w http.ResponseWriter, r *http.Request) {
		for v.fault.Load() == "hung" && r.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		switch fault := v.fault.Load(); {
		case fault == "lossy" && r.Method == http.MethodPost:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			fallthrough
		case fault == "down":
			panic(http.ErrAbortHandler)
		default:
			proxy.ServeHTTP(w, r)
		}
	}
}

func (v *visit) want(expression, want string) {
	v.t.Helper()
	if got := v.Eval(expression); got != want {
		v.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func element(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func (v *visit) settle() { v.Until(`!document.querySelector("form[aria-disabled]")`) }

func (v *visit) slip() {
	v.Type(trial(0, yieldField), "712")
	v.Click(trial(0, "[name=complete]"))
	v.Await(trial(0, ".notice"), "No impurity was given")
	v.Await("#answer", "add impurity")
	v.Click(trial(0, ".undo"))
	v.Await(trial(0, ".status"), "Undone")
	v.wantOutcomes("pending, pending, pending")
	v.Click(trial(0, "[name=complete]")) // It is still in its field.
	v.Await(trial(0, ".status"), "saved: yield = 712")

	v.Open(v.address + "/?study=lab")
	v.Click("[name='edit 0']")
	v.want(element("#mend "+yieldField)+".value", "712")
	v.Type("#mend "+yieldField, "71.2")
	v.Press("#mend "+yieldField, "Enter")
	v.Await("#mend .status", "saved: yield = 71.2")
	v.Press("#mend "+yieldField, "Escape")
	v.Until(`document.activeElement.name === "edit 0"`)
	v.wantOutcomes("complete 71.2, pending, pending")
	v.Click("#changes .undo")
	v.Await("#changes .status", "Undone")
	v.wantOutcomes("complete 712, pending, pending")
}

func (v *visit) plate() {
	v.Click("#suggest summary")
	v.Type("[name=plate]", "2x2")
	v.Click("[name=same][value=temp]")
	v.Click("[name=ask]")
	v.Await(trial(6, "dl"), "B2")
	if wells := v.trials("lab")[3:]; wells[0].Params["temp"] != wells[1].Params["temp"] || wells[2].Params["temp"] != wells[3].Params["temp"] {
		v.t.Errorf("the plate is %v", wells)
	}
	v.Type(trial(6, yieldField), "≥90%")
	v.Type(trial(6, "[name='result impurity']"), "ND")
	v.Click(trial(6, "[name=complete]"))
	v.Await("#trials tbody", ">=90")
	v.Click("[name='edit 6']")
	v.want(`[...document.querySelectorAll("#mend input")].map(input => input.value)`, ">=90,n.d.,")
}

// tapTwice clicks an element, and 150 ms later whatever is then in its place. The page keeps the time, which a busy driver would not.
func (v *visit) tapTwice(selector string) {
	v.Until(element(selector))
	v.Eval(`(button => {
		button.scrollIntoView({block: "center"});
		const {x, y} = button.getBoundingClientRect();
		button.click();
		setTimeout(() => document.elementFromPoint(x + 9, y + 9).click(), 150);
	})(` + element(selector) + ")")
	v.settle()
}

func (v *visit) doubleClicks() {
	v.tapTwice(trial(0, "[name=canceled]"))
	v.DoubleClick(trial(1, "[name=failed]"))
	v.Click(trial(0, "[name=declined]"))
	v.Await(trial(0, ".status"), "never to be suggested again")
	v.settle()
	v.tapTwice("[name=ask]")
	v.wantOutcomes("declined, failed no reason was given, pending, pending")
}

func (v *visit) typingStays() {
	v.Type(trial(1, yieldField), "44.5")
	v.Type(trial(2, "[name=reason]"), "the flask")
	v.Open(v.address + "/?study=lab")
	v.Click(trial(1, yieldField))
	v.beginElsewhere("# A comment.\n"+strings.Replace(limited, `"budget": 6`, `"budget": 60`, 1), study.Refuse)
	v.Await(".budget", "60")
	v.want(element(trial(1, yieldField))+".value + "+element(trial(2, "[name=reason]"))+".value", "44.5the flask")
	v.want("document.activeElement === "+element(trial(1, yieldField)), "true")

	v.do("record", `{"number": 1, "state": "complete", "typed": {"yield": "9"}}`) // Someone else is quicker.
	v.Await(trial(1, ".status"), "yield = 9")
	v.want(element(trial(1, yieldField))+".value", "44.5")
}

func (v *visit) reasons() {
	v.Type(trial(0, yieldField), "12")
	v.Type(trial(0, "[name=reason]"), "it boiled over")
	v.Click(trial(0, "[name=complete]"))
	v.Await(trial(0, ".problem"), "You gave a reason")
	v.Press(trial(0, "[name=reason]"), "Enter")
	v.Await(trial(0, ".status"), "failed")
	v.wantOutcomes("failed 12 it boiled over, pending, pending")
}

func (v *visit) outages() {
	v.Resize(800, 300)
	v.Click(trial(2, yieldField))
	v.Type(trial(2, yieldField), "33")
	v.want("scrollY > 0", "true")
	for _, fault := range []string{"hung", "down"} {
		v.fault.Store(fault)
		v.Await(trial(2, ".nearby"), "does not answer")
		v.want(`(({top, bottom}) => top >= 0 && bottom > top && bottom < innerHeight)(`+element("#trouble")+`.getBoundingClientRect())`, "true")
		v.Press(trial(2, yieldField), "Enter")
		v.Await(trial(2, ".status"), map[string]string{"hung": "Saving", "down": "No answer came"}[fault])
		v.fault.Store("")
		v.Until(`!document.querySelector(".nearby, form[aria-disabled]")`)
	}

	v.fault.Store("lossy")
	v.Click("[name=ask]")
	v.Await("#suggest .status", "No answer came")
	v.fault.Store("")
	v.Await("#suggest .status", "Suggested trial 3")
	v.Click("[name=ask]")
	v.Await("#suggest .status", "Suggested trial 4")
	v.wantOutcomes("pending, pending, complete 33, pending, pending")
}

func (v *visit) duringARun() {
	die := v.beginRun()
	v.Await(".budget", "budget of lode run")
	v.Type("[name=count]", "3")
	v.Click("[name=ask]")
	v.Await("#suggest .status", "1 trial past its budget")
	v.Await("#suggest .status", "comes out of the budget of lode run")
	die()
	v.Await("header", "1 interrupted")
	v.Await("#trials", "interrupted")
	v.Await(trial(3, ".status"), "interrupted")
}

func (v *visit) steadiness() {
	place := "Math.round(" + element(trial(2, "")) + ".getBoundingClientRect().top)"
	v.Type(trial(2, yieldField), "5")
	before := v.Eval(place)
	v.do("record", `{"number": 0, "state": "complete", "typed": {"yield": "9", "impurity": "1"}}`)
	v.do("record", `{"number": 1, "state": "failed"}`)
	v.Await("#answer", "Trial 0")
	v.Await("#trials", "failed")
	v.want(place, before)

	v.Press("[name='sort yield']", "Enter")
	v.do("suggest", `{"count": 1}`)
	v.Await("header", "4 trials")
	v.want("document.activeElement.name", "sort yield")
}

func (v *visit) phone() {
	v.Resize(360, 700)
	for _, page := range [][2]string{{"?study=lab", "#trials"}, {"?study=lab&edit", ".parameter"}, {"?new", ".parameter"}, {"", "#studies a"}} {
		v.Open(v.address + "/" + page[0])
		v.Until(element(page[1]) + "?.offsetHeight")
		v.want(`[...document.querySelectorAll("main :is(a, button, input, select, textarea)")].filter(control => control.checkVisibility() &&
			(control.offsetHeight < 44 || control.matches("input, select, textarea") && parseFloat(getComputedStyle(control).fontSize) < 16)).map(control => control.outerHTML)`, "")
		v.want("document.documentElement.scrollWidth <= innerWidth", "true")
	}
}

func (v *visit) curves() {
	get[summary](v.fixture, "POST /v1/studies", `{"name": "net", "minimize": "loss", "prune": {"step": "epoch"}, "parameters": {"x": {"min": 0, "max": 1}}}`)
	v.Open(v.address + "/?study=net")
	v.Await("#answer", "No trials yet")
	ended := func(state lode.State, x float64, curve ...lode.Interim) lode.Trial {
		return lode.Trial{
			State: state, Params: lode.Params{"x": lode.Number(x)}, Results: lode.Results{"loss": curve[len(curve)-1].Value},
			Step: "epoch", Curves: map[string][]lode.Interim{"loss": curve},
		}
	}
	get[struct{}](v.fixture, "POST /v1/studies/net/import", asJSON([]lode.Trial{
		ended(lode.Complete, 0.1, lode.Interim{Step: 1, Value: 3}, lode.Interim{Step: 2, Value: 2}, lode.Interim{Step: 3, Value: 1}),
		ended(lode.Pruned, 0.9, lode.Interim{Step: 1, Value: 3}, lode.Interim{Step: 2, Value: 2.8}),
	}))
	v.Await("#curves .key", "pruned")
	v.Until(`document.querySelectorAll("#curves [aria-label=line] path").length === 3`) // The recommended one is drawn twice.
	v.want(`document.querySelectorAll("#curves [aria-label=dot] :is(path, circle)").length`, "2")
}

// tables creates a study from the empty form, with candidates, descriptors and an earlier study, and then edits it.
func (v *visit) tables() {
	folder := v.t.TempDir()
	attach := func(field, name string) {
		v.Upload("input[name="+field+"]", writeFile(v.t, filepath.Join(folder, name), string(tables[name])))
		v.Await("#definition", "Remove "+name)
	}
	v.Open(v.address + "/?new")
	v.Type("[name=name]", "ligands")
	v.Type("[name=result]", "yield")
	v.Type(".parameter [name=setting]", "ligand")
	v.Choose(".parameter [name=kind]", 1)
	v.Type(".parameter + .parameter [name=setting]", "temp")
	attach("descriptors", "ligands.csv")
	v.Click("[name=save]")
	v.Await("#definition .problem", "Settings, temp: give its range")
	v.Type(".parameter + .parameter [name=min]", "60")
	v.Type(".parameter + .parameter [name=max]", "100")
	attach("candidates", "pool.csv")
	attach("earlier", "old.csv")
	v.Click("[name=save]")
	v.Click("[name=ask]")
	v.Await(trial(0, "dd"), "D")

	v.Click("a[href$='&edit']")
	v.Type("[name=budget]", "4")
	v.Click("[name=save]")
	v.Await(".budget", "1 of a budget of 4")
	v.Click("#tools .undo")
	v.Until(element(".budget") + `.textContent === ""`)
}
