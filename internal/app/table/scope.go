package table

import (
	"slices"
	"strconv"

	"github.com/lode/lode"
)

// A scope file lists every candidate, and holds the results of those that were run. A row with
// no result is under way only once lode has chosen it, which gives it a number.

// pointKey is the same for two points that agree in the given parameters.
func pointKey(space lode.Space, point lode.Params) string {
	var key []byte
	for _, parameter := range space {
		text := point[parameter.Name].String()
		key = append(append(strconv.AppendInt(key, int64(len(text)), 10), ':'), text...)
	}
	return string(key)
}

// isUnchosen holds before the trials of a table have been given their numbers.
func isUnchosen(trial lode.Trial) bool {
	return trial.State == lode.Pending && trial.Number < 0 && len(trial.Results) == 0
}

// dropCandidates takes out of a scope file's trials those that are only listed. With no
// pool, it is one if it has every point of the space, and those not run say "pending".
func (t *table) dropCandidates(trials []lode.Trial, space lode.Space, pool *Pool, goal int) []lode.Trial {
	if !slices.ContainsFunc(trials, isUnchosen) || slices.Contains(t.keys, stateColumn) {
		return trials
	}
	if t.scope = space; pool != nil {
		t.scope = pool.Space
	} else if !t.saysPending(goal) || !listsEveryPoint(space, trials) {
		return trials
	}
	listed := make(map[string][]int, len(trials))
	for i, trial := range trials {
		key := pointKey(t.scope, trial.Params)
		if rows := listed[key]; isUnchosen(trial) {
			listed[key] = append(rows, t.sources[i])
		} else {
			listed[key] = rows
		}
	}
	if pool != nil {
		for point := range pool.Points {
			if _, found := listed[pointKey(t.scope, point)]; !found {
				return trials
			}
		}
	}
	t.listed = listed
	kept := 0
	for i, trial := range trials {
		if !isUnchosen(trial) {
			trials[kept], t.sources[kept] = trial, t.sources[i]
			kept++
		}
	}
	t.sources = t.sources[:kept]
	return trials[:kept]
}

// saysPending reports whether a table marks the rows that were not run by that word.
func (t *table) saysPending(goal int) bool {
	waiting, marked := t.waitingRows(t.rows, goal)
	return 2*marked > waiting
}

// waitingRows counts the rows that have no result and that lode did not add, and those of them that say "pending".
func (t *table) waitingRows(rows []row, goal int) (waiting, marked int) {
	number := slices.Index(t.keys, numberColumn)
	for _, r := range rows {
		if isMarked := outcomeOf(t.text(r, goal)) == lode.Pending; r.blank(number) && (isMarked || r.blank(goal)) {
			waiting, marked = waiting+1, marked+btoi(isMarked)
		}
	}
	return waiting, marked
}

// listsEveryPoint reports a finite space that has no point but those of some trials.
func listsEveryPoint(space lode.Space, trials []lode.Trial) bool {
	size := 1
	for _, parameter := range space {
		count := len(parameter.Values)
		if step := max(parameter.Step, float64(btoi(parameter.Integer))); count == 0 && step > 0 {
			count = int(min((parameter.Max-parameter.Min)/step+1.5, maxRows))
		}
		if size *= count; size == 0 || size > len(trials) {
			return false
		}
	}
	points := map[string]bool{}
	for _, trial := range trials {
		points[pointKey(space, trial.Params)] = true
	}
	return len(points) >= size
}
