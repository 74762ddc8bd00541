package problem

import (
	"encoding/csv"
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

// Table makes a problem of a clean CSV file with a header, a row for every combination of its
// parameters' values, and the result last. Repeated rows are averaged.
func Table(path string, budget int, maximize bool) (Problem, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return Problem{}, err
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) < 2 {
		return Problem{}, fmt.Errorf("%s is not a CSV table with rows: %w", path, err)
	}
	p := Problem{Name: strings.TrimSuffix(filepath.Base(path), ".csv"), Budget: budget}
	last, combinations := len(rows[0])-1, 1
	for k, name := range rows[0][:last] {
		distinct := map[string]lode.Value{}
		for _, row := range rows[1:] {
			distinct[cell(row[k]).String()] = cell(row[k])
		}
		parameter := lode.Parameter{Name: name}
		for _, spelling := range slices.Sorted(maps.Keys(distinct)) {
			parameter.Values = append(parameter.Values, distinct[spelling])
		}
		p.Space, combinations = append(p.Space, parameter), combinations*len(distinct)
	}
	key := func(value func(k int) lode.Value) (joined string) {
		for k := range last {
			joined += value(k).String() + "\n"
		}
		return joined
	}
	results, counts := map[string]float64{}, map[string]float64{}
	for _, row := range rows[1:] {
		at, result := key(func(k int) lode.Value { return cell(row[k]) }), cell(row[last]).Float()
		if counts[at]++; maximize {
			result = -result
		}
		results[at] += (result - results[at]) / counts[at]
	}
	if len(results) != combinations {
		return Problem{}, fmt.Errorf("%s has %d of its %d combinations", path, len(results), combinations)
	}
	least := math.Inf(1)
	for _, result := range results {
		least = min(least, result)
	}
	p.Regret = func(uint64) func(lode.Params) float64 {
		return func(params lode.Params) float64 {
			return results[key(func(k int) lode.Value { return params[p.Space[k].Name] })] - least
		}
	}
	return p, nil
}

func cell(text string) lode.Value {
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return lode.Number(number)
	}
	return lode.Text(text)
}
