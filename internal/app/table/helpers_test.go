package table

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lode/lode"
)

var labSpace = lode.Space{
	lode.Real("temp", -50, 2000),
	lode.Int("cycles", 1, 5000),
	lode.Categories("solvent", "DMF", "Éther", "-O2"),
}

func labPoint(temp, cycles float64, solvent string) lode.Params {
	return lode.Params{"temp": lode.Number(temp), "cycles": lode.Number(cycles), "solvent": lode.Text(solvent)}
}

const labCSV = "temp,cycles,solvent,yield\n20.5,300,DMF,45\n-3.125,2,Éther,7.5\n1250,4,-O2,\n"

var labTrials = []lode.Trial{
	{Number: 0, State: lode.Complete, Params: labPoint(20.5, 300, "DMF"), Results: lode.Results{"yield": 45}},
	{Number: 1, State: lode.Complete, Params: labPoint(-3.125, 2, "Éther"), Results: lode.Results{"yield": 7.5}},
	{Number: 2, State: lode.Pending, Params: labPoint(1250, 4, "-O2")},
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func content(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func utf16(t testing.TB, order unicode.Endianness, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	check(t, err)
	return encoded
}

func wantEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got\n%+v\nwant\n%+v", got, want)
	}
}

func wantTrials(t testing.TB, path string, space lode.Space, objective string, want []lode.Trial) {
	t.Helper()
	got, err := ReadResults(path, space, only(objective))
	check(t, err)
	wantEqual(t, got, want)
}

func wantInvalid(t testing.TB, err error, message string) {
	t.Helper()
	if !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), message) {
		t.Errorf("got error %v, want invalid input with %q", err, message)
	}
}

// suggesting returns a source of suggestions that always gives the same points.
func suggesting(points ...lode.Params) func([]lode.Trial) ([]lode.Trial, error) {
	return func([]lode.Trial) ([]lode.Trial, error) {
		trials := make([]lode.Trial, len(points))
		for i, point := range points {
			trials[i] = lode.Trial{State: lode.Pending, Params: point}
		}
		return trials, nil
	}
}

func only(objective string) Measures { return Measures{Objectives: []string{objective}} }

func Append(path string, space lode.Space, results Measures, suggest func([]lode.Trial) ([]lode.Trial, error), edits ...Edit) error {
	_, err := AppendTo(path, space, results, suggest, edits...)
	return err
}

func Describe(path string, objective lode.Objective, further ...lode.Objective) (*Draft, error) {
	f, err := Load(path)
	if err != nil {
		return nil, err
	}
	return f.Describe("", objective, further...)
}

func ReadPool(path string, space lode.Space, objective string, edits ...Edit) (*Pool, error) {
	f, err := Load(path)
	if err != nil {
		return nil, err
	}
	return f.Pool(space, objective, "", edits...)
}

func ReadPoolColumns(path string, names []string, objective string) (*Pool, error) {
	f, err := Load(path)
	if err != nil {
		return nil, err
	}
	return f.PoolColumns(names, objective, "")
}
