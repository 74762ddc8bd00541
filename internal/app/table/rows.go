package table

import (
	"fmt"
	"os"

	"github.com/lode/lode"
)

// RowsOf reads a table of results again, and names the row of each trial, by its number. It has none for JSON, or for a pipe, which is read once.
func RowsOf(path string, space lode.Space, results Measures, edits ...Edit) map[int]string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := Load(path)
	if err != nil {
		return nil
	}
	t, trials, _ := f.parseResults(space, results, edits...) // After an error there are no trials.
	rows := make(map[int]string, len(trials))
	for i, trial := range trials {
		rows[trial.Number] = fmt.Sprintf("%s, row %d", t.place(), t.rows[t.sources[i]].number)
	}
	return rows
}
