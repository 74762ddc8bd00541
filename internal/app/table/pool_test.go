package table

import (
	"math"
	"testing"

	"github.com/lode/lode"
)

func TestPoolByColumnNames(t *testing.T) {
	path := write(t, "pool.csv", "id;Metal;temp;stir;y_se\n1;Co;90,5;WAHR;0,1\n2;CO;20;FALSCH;\n3;Co;20,0;wahr;0\n4;;;;\n")
	pool, err := ReadPoolColumns(path, []string{"temp", "metal", "stir"}, "y")
	check(t, err)
	wantEqual(t, pool.Space, lode.Space{
		lode.Levels("temp", 20, 90.5),
		lode.Categories("metal", "Co", "CO"),
		{Name: "stir", Values: []lode.Value{lode.Bool(true), lode.Bool(false)}},
	})
	wantEqual(t, pool.Len(), 3)
	wantEqual(t, pool.Columns[0], PoolColumn{Values: []lode.Value{lode.Number(90.5), lode.Number(20)}, Codes: []uint32{0, 1, 1}})
	wantEqual(t, pool.Point(2), lode.Params{"temp": lode.Number(20), "metal": lode.Text("Co"), "stir": lode.Bool(true)})
	if noise := pool.Noise; noise[0] != 0.1 || !math.IsNaN(noise[1]) || noise[2] != 0 {
		t.Errorf("the noise is %v", noise)
	}
}

func TestPoolOfDeclaredSpace(t *testing.T) {
	pool, err := ReadPool(write(t, "pool.csv", labCSV), labSpace, "yield")
	check(t, err)
	for i, trial := range labTrials {
		wantEqual(t, pool.Point(i), trial.Params)
	}
	wantEqual(t, pool.Noise, nil)
}

func TestPoolFaults(t *testing.T) {
	for text, message := range map[string]string{
		"a,b\n":                  "no candidate",
		"a,bb\n1,2\n":            `no column is named "b"; the nearest is "bb"`,
		"a,b\n1,x\n2,\n":         `row 3, column "b": the cell is blank`,
		"a,b\n1,2\n2,#VALUE!\n":  "spreadsheet error",
		"a,b\n1,2\n1,5,3\n":      "3 cells under a header of 2",
		"a,b\n0.5,\"1,234\"\n":   "ambiguous",
		"a,b,y_se\n1,2,little\n": `"little" is not a number`,
	} {
		_, err := ReadPoolColumns(write(t, "pool.csv", text), []string{"a", "b"}, "y")
		wantInvalid(t, err, message)
	}
}
