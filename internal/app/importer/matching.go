package importer

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

// matching pairs rows with stored trials at the same point, one to one, in linear time.
type matching struct {
	rules ledger.Rules
	// rows and stored hold those that have no partner yet.
	rows, stored []*entry
	revised      []lode.Trial
}

type entry struct {
	trial  lode.Trial
	point  int // equal for equal parameters, the context aside
	paired bool
}

func newMatching(h *study.History, rows []lode.Trial) *matching {
	points := map[string]int{}
	entries := func(trials []lode.Trial) []*entry {
		list := make([]*entry, len(trials))
		var key []byte
		for i, trial := range trials {
			key = key[:0]
			for _, parameter := range h.Space {
				if parameter.Role == spec.Context {
					continue
				}
				if value := trial.Params[parameter.Name]; value.IsNumber() {
					key = append(key, spelled(value.Float())+","...)
				} else {
					key = strconv.AppendQuote(key, value.String())
				}
			}
			point, known := points[string(key)]
			if !known {
				point = len(points)
				points[string(key)] = point
			}
			list[i] = &entry{trial: trial, point: point}
		}
		return list
	}
	return &matching{rules: h.Rules, rows: entries(rows), stored: entries(h.Ledger.Trials())}
}

// spelled keeps the 15 significant digits that survive a spreadsheet program.
func spelled(number float64) string { return strconv.FormatFloat(number+0, 'g', 15, 64) }

// limit spells a censored reading, which differs from its number: <5 is not 5. A pass is just 1.
func limit(outcome ledger.Outcome, name string) string {
	if r, _ := reading.Of(outcome.Results, outcome.Text, name); r.Censored() {
		return r.Text
	}
	return ""
}

// keys gives the keys under which a trial may be paired; with none it is passed over.
type keys func(lode.Trial) []string

// pairAll goes from the closest likeness to the loosest.
func (m *matching) pairAll(superseded map[int][]ledger.Outcome) {
	keep := func(_, _ lode.Trial) bool { return true }
	reading := func(trial lode.Trial) []string {
		return []string{m.context(trial) + m.reading(ledger.OutcomeOf(trial))}
	}
	content := func(trial lode.Trial) []string { return []string{m.context(trial) + content(trial)} }
	m.pair(content, content, m.supplement)
	// The table has other columns than it had.
	m.pair(reading, reading, m.supplement)
	// The trial was corrected after the row was imported.
	m.pair(reading, func(trial lode.Trial) (readings []string) {
		for _, outcome := range superseded[trial.Number] {
			readings = append(readings, m.context(trial)+m.reading(ledger.OutcomeOf(m.rules.View(outcome.Onto(trial)))))
		}
		return readings
	}, keep)
	// The objective is another than it was.
	m.pair(where(func(row lode.Trial) bool { return row.State == lode.Complete }), where(func(trial lode.Trial) bool {
		return trial.State == lode.Complete && !m.rules.IsMeasured(trial)
	}), m.supplement)
	// The row has been filled in.
	m.pair(where(func(row lode.Trial) bool { return !ledger.IsOpen(row) }), where(ledger.IsOpen), func(row, trial lode.Trial) bool {
		outcome := ledger.OutcomeOf(row)
		if outcome.Text = ledger.Join(trial.Text, row.Text); row.Curves == nil {
			outcome.Step, outcome.Curves = trial.Step, trial.Curves
		}
		trial.Params = row.Params // for the context that really held
		m.revised = append(m.revised, outcome.Onto(trial))
		return true
	})
	// The trial has had its outcome in some other way.
	m.pair(where(ledger.IsOpen), where(func(lode.Trial) bool { return true }), keep)
}

// pair offers each row the first free stored trial with its point and key, and accept decides.
func (m *matching) pair(ofRow, ofStored keys, accept func(row, stored lode.Trial) bool) {
	if len(m.rows) == 0 || len(m.stored) == 0 {
		return
	}
	type place struct {
		point int
		key   string
	}
	queues := map[place][]*entry{}
	for _, stored := range m.stored {
		for _, key := range ofStored(stored.trial) {
			at := place{stored.point, key}
			queues[at] = append(queues[at], stored)
		}
	}
	for _, row := range m.rows {
		for _, key := range ofRow(row.trial) {
			at := place{row.point, key}
			for len(queues[at]) > 0 && queues[at][0].paired {
				queues[at] = queues[at][1:]
			}
			if queue := queues[at]; len(queue) > 0 && accept(row.trial, queue[0].trial) {
				row.paired, queue[0].paired = true, true
				break
			}
		}
	}
	isPaired := func(e *entry) bool { return e.paired }
	m.rows, m.stored = slices.DeleteFunc(m.rows, isPaired), slices.DeleteFunc(m.stored, isPaired)
}

func where(holds func(lode.Trial) bool) keys {
	return func(trial lode.Trial) []string {
		if holds(trial) {
			return []string{""}
		}
		return nil
	}
}

// content is a trial's state and all its results.
func content(trial lode.Trial) string {
	var key strings.Builder
	key.WriteString(string(trial.State))
	for _, name := range slices.Sorted(maps.Keys(trial.Results)) {
		key.WriteString(strconv.Quote(name) + spelled(trial.Results[name]) + limit(ledger.OutcomeOf(trial), name))
	}
	return key.String()
}

// context spells a trial's context, which tells finished trials apart. One that is still open may yet report another.
func (m *matching) context(trial lode.Trial) string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(m.rules.Context)) {
		if value := trial.Params[name]; value.IsNumber() {
			key.WriteString(spelled(value.Float()) + ",")
		} else {
			key.WriteString(strconv.Quote(value.String()))
		}
	}
	return key.String()
}

// reading is an outcome's state and its values of the objectives.
func (m *matching) reading(outcome ledger.Outcome) string {
	var reading strings.Builder
	reading.WriteString(string(outcome.State))
	for _, name := range m.rules.Objectives {
		reading.WriteByte(',')
		if value, measured := outcome.Results[name]; measured {
			reading.WriteString(spelled(value) + limit(outcome, name))
		}
	}
	return reading.String()
}

// supplement accepts a row that contradicts no stored result, and adds those that it alone has.
func (m *matching) supplement(row, trial lode.Trial) bool {
	for name, value := range row.Results {
		if stored, found := trial.Results[name]; found && (spelled(stored) != spelled(value) || limit(ledger.OutcomeOf(trial), name) != limit(ledger.OutcomeOf(row), name)) {
			return false
		}
	}
	results, text := ledger.Join(row.Results, trial.Results), ledger.Join(row.Text, trial.Text)
	ledger.DropShadowed(results, text)
	if (len(results) > len(trial.Results) || len(text) > len(trial.Text)) && !ledger.IsOpen(trial) {
		trial.Results, trial.Text = results, text
		m.revised = append(m.revised, trial)
	}
	return true
}

func (m *matching) contradicting() (count int) {
	free := map[int]bool{}
	for _, stored := range m.stored {
		free[stored.point] = true
	}
	for _, row := range m.rows {
		if free[row.point] {
			count++
		}
	}
	return count
}
