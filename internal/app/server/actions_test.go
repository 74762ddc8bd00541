package server

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

const limited = `{"name": "lab", "maximize": "yield", "seed": 1, "budget": 6, "constraints": ["impurity < 2"],
	"parameters": {"temp": {"min": 40, "max": 140, "step": 5}, "solvent": {"values": ["ethanol", "water"]}}}`

func asJSON[T any](value T) string { return string(must(json.Marshal(value))) }

func (f *fixture) trials(name string) []lode.Trial {
	f.t.Helper()
	return get[[]lode.Trial](f, "GET /v1/studies/"+name+"/trials", "")
}

// wantOutcomes compares the trials of the study "lab" with a text such as "complete 71.2, pending".
func (f *fixture) wantOutcomes(want string) {
	f.t.Helper()
	var outcomes []string
	for _, trial := range f.trials("lab") {
		outcome := string(trial.State)
		if yield, measured := trial.Results["yield"]; measured {
			outcome += fmt.Sprint(" ", yield)
		}
		outcomes = append(outcomes, strings.TrimSpace(outcome+" "+trial.Reason))
	}
	if got := strings.Join(outcomes, ", "); got != want {
		f.t.Errorf("the trials are %q, want %q", got, want)
	}
}

func (f *fixture) do(route, body string) deed {
	f.t.Helper()
	return get[deed](f, "POST /dashboard/lab/"+route, body)
}

func (f *fixture) undo(done deed) reply { return f.send("POST /dashboard/lab/undo", asJSON(done.Undo)) }

func TestEveryActionCanBeUndone(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", limited)
	steps := []struct{ route, body, outcomes string }{
		{"suggest", `{"count": 2, "key": "a"}`, "pending, pending"},
		{"record", `{"number": 0, "state": "complete", "typed": {"yield": "712", "impurity": "1"}}`, "complete 712, pending"},
		{"record", `{"number": 0, "state": "complete", "typed": {"yield": " 71.2"}, "correct": true}`, "complete 71.2, pending"},
		{"record", `{"number": 0, "state": "failed", "reason": "spilt", "correct": true}`, "failed spilt, pending"},
		{"record", `{"number": 1, "state": "canceled", "typed": {"yield": "x"}}`, "failed spilt, canceled"},
		{"record", `{"number": 1, "state": "declined", "correct": true}`, "failed spilt, declined"},
	}
	var deeds []deed
	for _, step := range steps {
		deeds = append(deeds, f.do(step.route, step.body))
		f.wantOutcomes(step.outcomes)
	}
	f.refuses(f.undo(deeds[0]), 409, "", "nothing was undone: trial 0 has changed since")
	for i := len(steps) - 1; i > 0; i-- {
		for range 2 { // as after a lost answer
			f.undo(deeds[i])
			f.wantOutcomes(steps[i-1].outcomes)
		}
		if _, measured := f.trials("lab")[0].Results["impurity"]; measured != (i == 2) {
			t.Errorf("before step %d, the impurity is there: %t", i, measured)
		}
	}
	f.undo(deeds[0])
	f.wantOutcomes("canceled, canceled")
}

func TestALostSuggestionIsFoundAndSparesResults(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", limited)
	if r := f.send("POST /dashboard/lab/suggested", `{"key": "a"}`); r.status != 204 {
		t.Errorf("a key that was not used got %d", r.status)
	}
	f.do("suggest", `{"count": 2, "key": "a"}`)
	f.do("record", `{"number": 1, "state": "complete", "typed": {"yield": "5"}}`)
	found := f.do("suggested", `{"key": "a"}`)
	if f.refuses(f.undo(found), 409, "", "trial 1 has changed"); found.Said != "Suggested trials 0 to 1." {
		t.Error(found.Said)
	}
}

func TestADeclinedPointIsNotSuggestedAgain(t *testing.T) {
	for state, again := range map[string]bool{"canceled": true, "declined": false} {
		f := start(t)
		get[summary](f, "POST /v1/studies", `{"name": "lab", "maximize": "yield", "parameters": {"x": {"values": ["a", "b", "c"]}}}`)
		f.do("suggest", `{"count": 3}`)
		f.do("record", `{"number": 1, "state": "`+state+`"}`)
		if r := f.send("POST /dashboard/lab/suggest", `{"count": 1}`); (r.status == 200) != again {
			t.Errorf("after a %s trial: %s", state, r.body)
		}
	}
}

func TestRefusalsAreInAPersonsWords(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", limited)
	f.do("suggest", `{"count": 2}`)
	f.do("record", `{"number": 1, "state": "complete", "typed": {"yield": "5"}}`)
	const aim = `"objectives": [{"name": "y", "aim": "maximize"}]`
	const valid = aim + `, "parameters": [{"name": "x", "min": "0", "max": "1"}]`
	for _, c := range [][3]string{
		{"lab/record", `{"number": 0, "state": "complete", "typed": {"impurity": "1"}}`, `yield: type the result, or press "It failed"`},
		{"lab/record", `{"number": 0, "state": "complete", "typed": {"yield": "7,5"}}`, `yield: expected a number with a decimal point`},
		{"lab/record", `{"number": 0, "state": "complete", "typed": {"yield": "NaN"}}`, `yield: expected a number`},
		{"lab/record", `{"number": 1, "state": "complete", "typed": {"yield": "6"}}`, `trial 1: it is already complete with yield=5`},
		{"lab/record", `{"number": 9, "state": "failed"}`, `trial 9: does not exist`},
		{"lab/record", `{"number": 0, "state": "complete", "typed": {"yield": "fail"}}`, `report the trial as failed`},
		{"lab/suggest", `{"count": 7, "plate": "2x3"}`, `Plate: has 6 wells`},
		{"lab/suggest", `{"count": 0}`, `How many: expected`},
		{"lab/suggest", `{"count": 1, "where": ["tmep < 50"]}`, `Only where: `},
		{"studies", `{"form": {` + valid + `}}`, `Name: expected`},
		{"studies", `{"form": {"name": "lab", ` + valid + `}}`, `there is already a study named "lab"`},
		{"studies", `{"form": {"name": "a", "parameters": [{"name": "x", "min": "0", "max": "1"}]}}`, `Aim: name the result`},
		{"studies", `{"form": {"name": "a", ` + aim + `, "parameters": [{"name": "x", "min": "0,5", "max": "1"}]}}`, `Settings, x, From: expected a number`},
		{"studies", `{"form": {"name": "a", ` + aim + `, "parameters": [{"name": "x"}]}}`, `Settings, x: give its range, or its values`},
		{"studies", `{"form": {"name": "a", "constraints": "x < 1\nx <", ` + valid + `}}`, `Constraints, number 2: `},
		{"studies", `{"form": {"name": "a", "more": "command: [rm]", ` + valid + `}}`, `command: this key is for`},
		{"studies", `{"form": {"name": "a", "more": "seed: [", ` + valid + `}}`, `The form: `},
	} {
		var problem struct{ Detail string }
		r := f.send("POST /dashboard/"+c[0], c[1])
		if err := json.Unmarshal([]byte(r.body), &problem); err != nil || r.status/100 != 4 || !strings.Contains(problem.Detail, c[2]) || strings.Contains(r.body, "body") {
			t.Errorf("%s got %d %s", c[1], r.status, r.body)
		}
	}
}

func TestABlankConstrainedResultIsNoProof(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", limited)
	f.do("suggest", `{"count": 3}`)
	f.do("record", `{"number": 0, "state": "complete", "typed": {"yield": "70"}}`)
	if belief := get[view](f, "GET /dashboard/lab/belief", "").Belief; belief.Absence == nil || !strings.Contains(belief.Absence.Reason, "add impurity") {
		t.Errorf("belief %s", asJSON(belief))
	}
	f.do("record", `{"number": 1, "state": "complete", "typed": {"yield": "30", "impurity": "0.5"}}`)
	f.do("record", `{"number": 2, "state": "complete", "typed": {"yield": "20", "impurity": "0.6"}}`)
	if belief := get[view](f, "GET /dashboard/lab/belief", "").Belief; len(belief.Feasible) != 2 || belief.Best.Feasible != nil || !strings.Contains(belief.Unmeasured, "Trial 0 has no reading of impurity") {
		t.Errorf("belief %s", asJSON(belief))
	}
}

func TestLimitsAndPassesAreTypedOnAPlate(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", strings.Replace(limited, `["impurity < 2"]`, `["impurity < 2", "clear >= 0.5"], "results": {"yield": {"max": 100}}`, 1))
	suggested := f.do("suggest", `{"plate": "2x1"}`)
	want := func(texts string) {
		t.Helper()
		if got := fmt.Sprint(f.trials("lab")[1].Text); got != texts {
			t.Errorf("the texts are %s, want %s", got, texts)
		}
	}
	const typed = `{"number": 1, "state": "complete", "typed": {"yield": "712", "impurity": "< 0.05", "clear": "Pass"}}`
	f.do("record", typed)
	saved := f.do("record", typed) // The first answer was lost.
	want("map[clear:pass impurity:<0.05 lode_well:B1]")
	mended := f.do("record", `{"number": 1, "state": "complete", "typed": {"yield": "71.2", "impurity": "0.05"}, "correct": true}`)
	if want("map[lode_well:B1]"); len(saved.Warnings) != 1 || mended.Warnings != nil {
		t.Errorf("712 of 100 got %q, and 71.2 got %q", saved.Warnings, mended.Warnings)
	}
	f.undo(mended)
	want("map[clear:pass impurity:<0.05 lode_well:B1]")
	f.undo(saved)
	want("map[lode_well:B1]")
	f.undo(suggested)
	f.wantOutcomes("canceled, canceled")
}

func TestTheContextIsTypedWithABatchAndWithAResult(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", `{"name": "lab", "maximize": "yield", "parameters": {"x": {"min": 0, "max": 1}, "damp": {"min": 20, "max": 80, "role": "context"}}}`)
	f.refuses(f.send("POST /dashboard/lab/suggest", `{"count": 1, "context": {"damp": "45 %"}}`), 422, "", "damp: expected a number")
	f.do("suggest", `{"count": 1, "context": {"damp": "45"}}`)
	saved := f.do("record", `{"number": 0, "state": "complete", "typed": {"yield": "7", "damp": "48"}}`)
	for _, want := range []float64{48, 45} {
		if got := f.trials("lab")[0].Params["damp"]; got != lode.Number(want) {
			t.Errorf("damp is %v, want %v", got, want)
		}
		f.undo(saved)
	}
}

// beginRun starts a trial of the study "lab" as a run would. die leaves it as a kill would.
func (f *fixture) beginRun() (die func()) {
	ctx := f.t.Context()
	db := must(store.Open(ctx, f.path))
	id := must(db.Find(ctx, "lab")).ID
	lock, point := must(db.LockProposals(ctx, id)), lode.Params{"temp": lode.Number(50), "solvent": lode.Text("water")}
	must(lock.Start(ctx, lode.Trial{Number: len(f.trials("lab")), State: lode.Pending, Params: point}))
	return func() {
		if err := db.Close(); err != nil {
			f.t.Error(err)
		}
	}
}

func TestADeadRunShowsAsInterrupted(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", limited)
	die := f.beginRun()
	alive := get[view](f, "GET /dashboard/lab/history", "")
	die()
	dead := get[view](f, "GET /dashboard/lab/history", "")
	counts := get[overview](f, "GET /dashboard/studies", "").Studies[0].Trials
	if alive.History.Trials[0].Interrupted || !dead.History.Trials[0].Interrupted || alive.Version == dead.Version || counts[interrupted] != 1 || counts[lode.Running] != 0 {
		t.Errorf("before %s, after %s, counted %v", asJSON(alive), asJSON(dead), counts)
	}
}

const resultsSoFar = "temp,solvent,yield\n60,ethanol,31\n100,water,28\n80,water,18\n120,ethanol,50\n"

func TestAWorkbookGoesInAndComesOut(t *testing.T) {
	f := start(t)
	workbook := attachment{"results.csv", []byte(resultsSoFar)}
	drafted := get[draft](f, "POST /dashboard/draft", asJSON(draftRequest{Workbook: workbook}))
	drafted.Form.Name = "lab"
	faulty := attachment{"results.csv", []byte(resultsSoFar + "hot,water,1\n")}
	f.refuses(f.send("POST /dashboard/studies", asJSON(defineRequest{Form: drafted.Form, Workbook: &faulty})), 409, "", `row 6, column "temp"`)
	creation := asJSON(defineRequest{Form: drafted.Form, Workbook: &workbook})
	f.undo(get[deed](f, "POST /dashboard/studies", creation))
	f.refuses(f.send("GET /v1/studies/lab", ""), 404, "", "no study")

	created := get[deed](f, "POST /dashboard/studies", creation)
	if again := get[deed](f, "POST /dashboard/studies", creation); again.Undo != nil {
		t.Error("a repeat could take back the study of someone else")
	}
	const four = "complete 31, complete 28, complete 18, complete 50"
	f.do("suggest", `{"count": 1}`)
	f.refuses(f.undo(created), 409, "", "worked on since")
	if same := f.do("workbook", asJSON(get[attachment](f, "GET /dashboard/lab/workbook", ""))); same.Undo != nil {
		t.Error(same.Said)
	}
	next := f.trials("lab")[4].Params
	workbook.Data = fmt.Appendf(workbook.Data, "%v,%v,60\n61,water,2\n", next["temp"], next["solvent"])
	uploaded := f.do("workbook", asJSON(workbook))
	f.wantOutcomes(four + ", complete 60, complete 2")
	f.undo(uploaded)
	f.wantOutcomes(four + ", pending, canceled")
}

func TestAnUploadedScopeFileIsAPool(t *testing.T) {
	f := start(t)
	scope := attachment{"scope.csv", []byte("ligand,base,yield\n")}
	for i := range 16 {
		scope.Data = fmt.Appendf(scope.Data, "L%d,B%d,%s\n", i/4, i%4, cmp.Or(map[int]string{0: "5", 6: "40"}[i], "PENDING"))
	}
	form := get[draft](f, "POST /dashboard/draft", asJSON(draftRequest{Workbook: scope})).Form
	form.Name = "lab"
	get[deed](f, "POST /dashboard/studies", asJSON(defineRequest{Form: form, Workbook: &scope, Tables: store.Files{form.Candidates: scope.Data}}))
	f.do("suggest", `{"count": 2}`)
	scope.Name = "scope (1).csv"
	f.do("workbook", asJSON(scope))
	f.do("workbook", asJSON(get[attachment](f, "GET /dashboard/lab/workbook", "")))
	f.wantOutcomes("complete 5, complete 40, pending, pending")
}

func TestAStudyIsEditedAndTheEditUndone(t *testing.T) {
	f := start(t)
	get[summary](f, "POST /v1/studies", limited)
	wanted := get[defineRequest](f, "GET /dashboard/lab/form", "")
	wanted.Form.Parameters[0].Min, wanted.Form.Parameters[0].Max = "200", "300"
	edited := f.do("form", asJSON(wanted))
	f.do("suggest", `{"count": 1}`)
	wanted.Form.Budget = "9"
	f.refuses(f.send("POST /dashboard/lab/form", asJSON(wanted)), 409, "", "edited since")
	f.undo(edited)
	f.do("suggest", `{"count": 1}`)
	if trials := f.trials("lab"); trials[0].Params["temp"].Float() < 200 || trials[1].Params["temp"].Float() > 140 {
		t.Errorf("trials %v", trials)
	}
	edited.Undo.Edit = &earlierText{"command: [rm]\nmaximize: yield\nparameters: {temp: {min: 0, max: 1}}", wanted.Seen}
	f.refuses(f.undo(edited), 422, "", "runs no command")

	f.beginElsewhere("minimize: loss\nenv: {KEY: secret}\ncommand: [train]\nparameters: {x: {min: 0, max: 1}}", study.Refuse)
	f.refuses(f.send("GET /dashboard/local/form", ""), 409, "", "defined by its file")
}

var tables = store.Files{
	"pool.csv":    []byte("ligand,temp\nA,60\nB,60\nC,80\nD,80\nD,100\n"),
	"ligands.csv": []byte("ligand,angle\nA,100\nB,120\nC,150\nD,180\n"),
	"old.csv":     []byte("ligand,temp,yield\nA,60,5\nB,60,9\nC,80,30\nD,100,70\n"),
}

func TestTablesAreUploadedAndNeverReadFromTheDisk(t *testing.T) {
	f := start(t)
	t.Chdir(t.TempDir())
	for name, data := range tables {
		writeFile(t, name, string(data))
	}
	wanted := defineRequest{Form: studyfile.Form{
		Name: "lab", Objectives: []studyfile.FormObjective{{Name: "yield", Aim: "maximize"}}, Candidates: "pool.csv", LearnFrom: []string{"old.csv"},
		Parameters: []studyfile.FormParameter{{Name: "ligand", Descriptors: "ligands.csv"}, {Name: "temp", Values: "60, 80, 100"}},
	}, Tables: store.Files{}}
	for _, name := range []string{"ligands.csv", "pool.csv", "old.csv"} {
		f.refuses(f.send("POST /dashboard/studies", asJSON(wanted)), 422, "", name+": attach this table")
		wanted.Tables[name] = tables[name]
	}
	get[deed](f, "POST /dashboard/studies", asJSON(wanted))
	done := f.do("suggest", `{"count": 6}`)
	if trials := f.trials("lab"); len(trials) != 5 || trials[0].Policy != "earlier" || trials[0].Params["ligand"] != lode.Text("D") || len(done.Warnings) == 0 {
		t.Errorf("%+v: %+v", done, trials)
	}
}

func writeFile(t *testing.T, path, text string) string {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func startInFolder(t *testing.T) (f *fixture, path string) {
	path = t.TempDir()
	folder := NewFolder(path, func(text string) { t.Log(text) })
	t.Cleanup(func() {
		if err := folder.Close(); err != nil {
			t.Error(err)
		}
	})
	return serve(t, folder, "127.0.0.1:0"), path
}

func TestAFolderIsServed(t *testing.T) {
	f, folder := startInFolder(t)
	names := func() (names []string) {
		for _, listed := range get[[]summary](f, "GET /v1/studies", "") {
			names = append(names, listed.Name)
		}
		return names
	}
	path := writeFile(t, filepath.Join(folder, "first.yaml"), limited)
	writeFile(t, filepath.Join(folder, "compose.yaml"), "services: {}")
	writeFile(t, filepath.Join(folder, "notes.db"), strings.Repeat("no database ", 100))
	must(study.Begin(t.Context(), openStore(t, filepath.Join(folder, "copy.db")), study.DefinitionOf(must(studyfile.Load(path))), study.Refuse))
	get[summary](f, "POST /v1/studies", bowl)
	f.refuses(f.send("POST /v1/studies", limited), 409, "body.name", "already")
	if got := names(); !slices.Equal(got, []string{"bowl", "lab", "lab (copy.db)"}) {
		t.Errorf("the studies are %q", got)
	}

	database := filepath.Join(folder, "first.db")
	for _, count := range []int{2, 1} {
		f.do("suggest", fmt.Sprintf(`{"count": %d}`, count))
		if _, trials, err := store.ReadStudy(t.Context(), database, "lab"); err != nil || len(trials) != count || len(f.trials("lab%20(copy.db)")) > 0 {
			t.Errorf("the study's own database has %v, %v", trials, err)
		}
		for _, file := range must(filepath.Glob(database + "*")) { // The person starts again.
			if err := os.Remove(file); err != nil {
				t.Skip("an open file cannot be removed here:", err)
			}
		}
	}

	writeFile(t, path, strings.Replace(limited, `"min": 40`, `"min": 400`, 1))
	names()
	if about := get[view](f, "GET /dashboard/lab/history", "").About; !strings.Contains(about.Fault, "first.yaml:2: parameters.temp") {
		t.Errorf("about %+v", about)
	}
}

func TestAStudyFileAsksForItsTables(t *testing.T) {
	f, folder := startInFolder(t)
	writeFile(t, filepath.Join(folder, "lab.yaml"), "maximize: yield\ncandidates: pool.csv\nparameters: [ligand, temp]\nlearn_from: old.csv")
	for name, data := range tables {
		writeFile(t, filepath.Join(folder, name), string(data))
	}
	f.refuses(f.send("POST /dashboard/lab/tables", asJSON(attachment{"ligands.csv", nil})), 422, "", "names no such table")
	for missing := []string{"pool.csv", "old.csv"}; len(missing) > 0; missing = missing[1:] {
		if about := get[view](f, "GET /dashboard/lab/history", "").About; !slices.Equal(about.Missing, missing) || f.send("POST /v1/studies/lab/ask", "").status != 409 {
			t.Errorf("about %+v", about)
		}
		f.do("tables", asJSON(attachment{missing[0], tables[missing[0]]}))
	}
	f.refuses(f.send("POST /dashboard/lab/tables", asJSON(attachment{"pool.csv", tables["ligands.csv"]})), 409, "", `"temp"`)
	if trials := get[[]lode.Trial](f, "POST /v1/studies/lab/ask", `{"count": 9}`); len(trials) != 5 {
		t.Errorf("trials %v", trials)
	}
}
