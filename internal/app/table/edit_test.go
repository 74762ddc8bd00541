package table

import (
	"testing"

	"github.com/lode/lode"
)

var (
	editedSpace = lode.Space{lode.Real("heat", 0, 100), lode.Real("stir", 0, 9)}
	edits       = []Edit{{Name: "heat", Was: "temp"}, {Name: "stir", Past: new(lode.Number(3))}}
)

func editedPoint(heat, stir float64) lode.Params {
	return lode.Params{"heat": lode.Number(heat), "stir": lode.Number(stir)}
}

func TestRowsOlderThanAnEdit(t *testing.T) {
	for _, text := range []string{
		"Temp,y\n20,1\n",
		"temp,stir,y\n20,,1\n",
		"temp,heat,stir,y\n7,20,3,1\n",
		"number,value,params_temp,state\n0,1,20,COMPLETE\n",
		`[{"params": {"temp": 20}, "results": {"y": 1}}]`,
	} {
		trials, err := ReadResults(write(t, "r", text), editedSpace, only("y"), edits...)
		check(t, err)
		wantEqual(t, trials, []lode.Trial{{State: lode.Complete, Params: editedPoint(20, 3), Results: lode.Results{"y": 1}}})
	}
}

func TestAppendAddsTheNewParametersColumn(t *testing.T) {
	path := write(t, "r.csv", "temp,y\n20,1\n")
	check(t, Append(path, editedSpace, only("y"), suggesting(editedPoint(50, 8)), edits...))
	wantEqual(t, content(t, path), "temp,y,stir,lode_number\n20,1,,\n50,,8,1\n")
}
