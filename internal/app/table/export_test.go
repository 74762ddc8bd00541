package table

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lode/lode"
)

var awkwardTexts = []string{
	"=x", "'=x", "''=x", "-O2", "+1", "@a", "'plain", " padded ", "a,b", "a;=b", "a\tb", `say "hi"`, "two\nlines",
	"1,5", "1.234", "007", "TRUE", "#N/A", "温度", "_x0041_", "\x1b[31mred", "",
}

// awkwardStudy returns seeded trials whose names and values are hard to keep in a table.
func awkwardStudy() (lode.Space, []lode.Trial) {
	space := lode.Space{
		lode.Real("=rate", -1, 1),
		lode.Categories("flag; or, not", awkwardTexts...),
		{Name: "mixed", Values: []lode.Value{lode.Bool(true), lode.Bool(false), lode.Number(1.234), lode.Text("auto")}},
	}
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float64 {
		if random.IntN(2) == 0 {
			return float64(random.IntN(20000)-10000) / 1000
		}
		return random.NormFloat64() * math.Pow10(random.IntN(60)-30)
	}
	states := []lode.State{lode.Complete, lode.Failed, lode.Pending, lode.Running, lode.Canceled, lode.Pruned, lode.Complete}
	trials := make([]lode.Trial, 200)
	for i := range trials {
		trial := lode.Trial{Number: i, State: states[i%len(states)], Params: lode.Params{"=rate": lode.Number(number())}}
		for _, parameter := range space[1:] {
			trial.Params[parameter.Name] = parameter.Values[i%len(parameter.Values)]
		}
		switch trial.State {
		case lode.Complete, lode.Pruned:
			trial.Results = lode.Results{"loss": number(), "loss_se": math.Abs(number()), "Loss": number(), "-mass": number()}
		case lode.Failed:
			trial.Results = lode.Results{"wall_seconds": number()}
			trial.Reason = "=exit 1: " + awkwardTexts[i%len(awkwardTexts)] + "."
		}
		trials[i] = trial
	}
	return space, trials
}

func TestEveryExportReadsBackWhole(t *testing.T) {
	space, trials := awkwardStudy()
	for _, name := range []string{"t.csv", "t.tsv", "t.xlsx"} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), name)
			check(t, Export(path, space, only("loss"), trials))
			wantTrials(t, path, space, "loss", trials)
		})
	}
	t.Run("JSON", func(t *testing.T) {
		data, err := json.Marshal(trials)
		check(t, err)
		wantTrials(t, write(t, "t", string(data)), space, "loss", trials)
	})
}

func TestAwkwardPointsSurviveAppend(t *testing.T) {
	space, trials := awkwardStudy()
	points, want := make([]lode.Params, len(trials)), make([]lode.Trial, len(trials))
	for i, trial := range trials {
		points[i], want[i] = trial.Params, lode.Trial{Number: i, State: lode.Pending, Params: trial.Params}
	}
	for name, before := range map[string]string{"r.xlsx": "", "r.csv": "", "de.csv": "'=rate;\"flag; or, not\";mixed;loss\r\n"} {
		path := write(t, name, before)
		check(t, Append(path, space, only("loss"), suggesting(points...)))
		wantTrials(t, path, space, "loss", want)
	}
}

func TestOnlyFilesAreEscaped(t *testing.T) {
	var out strings.Builder
	check(t, WriteTrials(&out, labSpace, only("yield"), labTrials))
	const plain = "lode_number,temp,cycles,solvent,yield,lode_state,lode_reason,lode_role\n" +
		"0,20.5,300,DMF,45,complete,,\n1,-3.125,2,Éther,7.5,complete,,\n2,1250,4,-O2,,pending,,\n"
	wantEqual(t, out.String(), plain)
	wantTrials(t, write(t, "t.csv", plain), labSpace, "yield", labTrials)

	path := write(t, "t.csv", "an older export")
	check(t, Export(path, labSpace, only("yield"), labTrials))
	wantEqual(t, content(t, path), utf8BOM+strings.Replace(plain, "-O2", "'-O2", 1))

	wantInvalid(t, Export(path+".ods", labSpace, only("yield"), labTrials), "not as .ods")
}
