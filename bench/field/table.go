package main

import (
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
)

// entry describes a table in a folder's index.json. NAME.csv.gz has a column for each parameter, and then one for each task.
type entry struct {
	Goal               string
	Parameters, Budget int
	// Alone names the tasks that are judged. The others are held out.
	Alone []string
	// Steps says that the tasks are the steps of learning curves.
	Steps bool
}

// task is one column of results. Losses are to be minimised, and NaN where the run failed.
type task struct {
	name     string
	budget   int
	space    lode.Space
	pooled   bool
	settings []lode.Params
	losses   []float64
	rows     map[string]int
	// ranked holds the losses that are not NaN, from the least.
	ranked []float64
}

// readTasks returns the judged tasks of a folder, or else up to two others of each table.
func readTasks(folder string, heldOut bool) (tasks []*task, err error) {
	const mostHeldOut = 2
	text, err := os.ReadFile(filepath.Join(folder, "index.json"))
	if err != nil {
		return nil, err
	}
	var index map[string]entry
	if err := json.Unmarshal(text, &index); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(index)) {
		e, before := index[name], len(tasks)
		rows, err := readRows(filepath.Join(folder, name+".csv.gz"))
		if err != nil {
			return nil, err
		}
		for k := e.Parameters; k < len(rows[0]) && !e.Steps; k++ {
			if slices.Contains(e.Alone, rows[0][k]) != heldOut && (!heldOut || len(tasks)-before < mostHeldOut) {
				tasks = append(tasks, newTask(name+"/"+rows[0][k], e, rows, k))
			}
		}
	}
	return tasks, nil
}

func readRows(path string) ([][]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return csv.NewReader(unpacked).ReadAll()
}

func newTask(name string, e entry, rows [][]string, column int) *task {
	const mostLevels = 40 // numbers that repeat less than this are given as a range
	t := &task{name: name, budget: e.Budget, rows: map[string]int{}}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row []string) bool { return row[column] == "" })
	combinations := 1.0
	for k, name := range rows[0][:e.Parameters] {
		parameter, seen := lode.Parameter{Name: name}, map[string]bool{}
		for _, row := range rows[1:] {
			if !seen[row[k]] {
				seen[row[k]], parameter.Values = true, append(parameter.Values, cell(row[k]))
			}
		}
		_, notNumber := strconv.ParseFloat(rows[1][k], 64)
		slices.SortFunc(parameter.Values, func(a, b lode.Value) int {
			if notNumber != nil {
				return strings.Compare(a.String(), b.String())
			}
			return int(math.Copysign(1, a.Float()-b.Float()))
		})
		if combinations *= float64(len(seen)); notNumber == nil && len(seen) > mostLevels {
			parameter = lode.Real(name, parameter.Values[0].Float(), parameter.Values[len(seen)-1].Float())
		}
		t.space = append(t.space, parameter)
	}
	for _, row := range rows[1:] {
		params := lode.Params{}
		for k, parameter := range t.space {
			params[parameter.Name] = cell(row[k])
		}
		loss, err := strconv.ParseFloat(row[column], 64)
		if e.Goal == "maximize" {
			loss = -loss
		}
		if err != nil {
			loss = math.NaN()
		} else {
			t.ranked = append(t.ranked, loss)
		}
		t.rows[t.key(params)] = len(t.settings)
		t.settings, t.losses = append(t.settings, params), append(t.losses, loss)
	}
	slices.Sort(t.ranked)
	t.pooled = float64(len(t.settings)) != combinations
	return t
}

func cell(text string) lode.Value {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return lode.Number(number)
	}
	return lode.Text(text)
}

func (t *task) key(params lode.Params) string {
	var key strings.Builder
	for _, parameter := range t.space {
		key.WriteString(params[parameter.Name].String() + "\n")
	}
	return key.String()
}

func (t *task) optimizer(seed int) (*lode.Optimizer, error) {
	options := lode.Options{Seed: int64(seed), Budget: t.budget, Cores: 1}
	if t.pooled {
		options.Candidates = slices.Values(t.settings)
	}
	return lode.New(t.space, options)
}
