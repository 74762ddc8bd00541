package table

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/lode/lode"
)

var (
	tradeOff    = Measures{Objectives: []string{"size", "time"}, Others: []string{"gb"}}
	branchSpace = lode.Space{lode.Categories("solver", "adam", "sgd"), {Name: "momentum", Max: 1, When: `solver == "sgd"`}}
	adam        = lode.Params{"solver": lode.Text("adam")}
	sgd         = lode.Params{"solver": lode.Text("sgd"), "momentum": lode.Number(0.5)}
)

func TestSeveralResultsAndInactiveParameters(t *testing.T) {
	got, err := ReadResults(write(t, "r.csv", `solver,momentum,time,size,GB,gb_se
sgd,0.5,2,1,3,0.1
adam,,2,1,,
adam,n/a,,1,3,
adam,-,nan,1,,
adam,,n/a,,,
`), branchSpace, tradeOff)
	check(t, err)
	wantEqual(t, got, []lode.Trial{
		{Number: 0, State: lode.Complete, Params: sgd, Results: lode.Results{"size": 1, "time": 2, "gb": 3, "gb_se": 0.1}},
		{Number: 1, State: lode.Complete, Params: adam, Results: lode.Results{"size": 1, "time": 2}},
		{Number: 2, State: lode.Pending, Params: adam, Results: lode.Results{"size": 1}},
		{Number: 3, State: lode.Failed, Params: adam, Results: lode.Results{"size": 1}, Reason: "time is nan"},
		{Number: 4, State: lode.Canceled, Params: adam},
	})
	for _, name := range []string{"out.csv", "out.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		check(t, Export(path, branchSpace, tradeOff, got))
		check(t, Append(path, branchSpace, tradeOff, suggesting(adam)))
		again, err := ReadResults(path, branchSpace, tradeOff)
		check(t, err)
		wantEqual(t, again, append(got[:5:5], lode.Trial{Number: 5, State: lode.Pending, Params: adam}))
	}
	for text, message := range map[string]string{
		"solver,momentum,size,time\n":                   `no column is named "gb"`,
		"solver,momentum,size,time,gb\nadam,,1,2,big\n": `row 2, column "gb"`,
	} {
		_, err := ReadResults(write(t, "r.csv", text), branchSpace, tradeOff)
		wantInvalid(t, err, message)
	}
}

func TestOptunaValuesAreTheObjectivesInOrder(t *testing.T) {
	got, err := ReadResults(write(t, "r.csv", "number,values_0,values_1,params_momentum,params_solver,user_attrs_gb,state\n0,1,2,,adam,3,COMPLETE\n"), branchSpace, tradeOff)
	check(t, err)
	wantEqual(t, got, []lode.Trial{{State: lode.Complete, Params: adam, Results: lode.Results{"size": 1, "time": 2, "gb": 3}}})
}

func TestPoolLeavesInactiveParametersOut(t *testing.T) {
	pool, err := ReadPool(write(t, "p.csv", "solver,momentum\nsgd,0.5\nadam,\n"), branchSpace, "size")
	check(t, err)
	var got []lode.Params
	for point := range pool.Points {
		got = append(got, maps.Clone(point))
	}
	wantEqual(t, got, []lode.Params{sgd, adam})
}
