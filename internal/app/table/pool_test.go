package table

import (
	"maps"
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
	number, text := lode.Number, lode.Text
	wantEqual(t, pointsOf(pool), []lode.Params{
		{"temp": number(90.5), "metal": text("Co"), "stir": lode.Bool(true), "y_se": number(0.1)},
		{"temp": number(20), "metal": text("CO"), "stir": lode.Bool(false)},
		{"temp": number(20), "metal": text("Co"), "stir": lode.Bool(true), "y_se": number(0)},
	})
}

func pointsOf(pool *Pool) (points []lode.Params) {
	for point := range pool.Points {
		points = append(points, maps.Clone(point))
	}
	return points
}

func TestPoolOfDeclaredSpace(t *testing.T) {
	pool, err := ReadPool(write(t, "pool.csv", labCSV), labSpace, "yield")
	check(t, err)
	wantEqual(t, pointsOf(pool), []lode.Params{labTrials[0].Params, labTrials[1].Params, labTrials[2].Params})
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
