package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// selection sorts a table's columns into settings and the rest.
type selection struct {
	*table
	rows     []row
	profiles []profile
	goal     int
	// objections holds, for each column, why it is no parameter.
	objections []string
	ties       []tie
}

const anotherResult = "it looks like another result"

func (t *table) selectSettings(rows []row, profiles []profile, goal int, isScope bool) *selection {
	s := &selection{table: t, rows: rows, profiles: profiles, goal: goal, objections: make([]string, len(profiles))}
	// In a table that lode exported, the results follow the parameters.
	isExport := profiles[0].name == numberColumn
	for i, p := range profiles {
		p.measured = p.measured || isExport && p.column > goal
		if s.objections[i] = p.objection(); i == goal || p.chosen {
			s.objections[i] = "it is an objective"
		} else if p.firstBlank > 0 && p.filled() > 0 && p.irrelevance() == "" && !p.suggested && s.arrivesWithResult(p) {
			s.objections[i] = "it is filled in only with the result"
		} else if isScope && p.consistsOf("priority") {
			s.objections[i] = "it ranks the candidates"
		}
	}
	// A sweep over 1, 2, 3 and so on is no run number if nothing else was varied.
	if slices.ContainsFunc(s.settings(), func(p profile) bool { return !p.counts }) {
		s.object("it counts the rows", func(p profile) bool { return p.counts })
	}
	if isExport || t.isOptunas() {
		return s
	}
	s.object("a formula calculates it from other columns", s.isCalculated)
	s.leaveOutResults()
	s.ties = t.ties(rows, s.settings())
	s.tieConstants()
	for _, tie := range s.ties {
		for _, p := range tie.followers {
			s.objections[p.column] = "it follows from " + quote(tie.leader.name)
		}
	}
	return s
}

func (s *selection) arrivesWithResult(p profile) bool {
	return !slices.ContainsFunc(s.rows, func(r row) bool { return r.blank(p.column) == r.isNumber(s.goal) })
}

// tieConstants adds to a category's descriptors those that happen to be the same for all: they stand among the others, or are named like them.
func (s *selection) tieConstants() {
	for _, p := range s.settings() {
		for i := 0; p.distinct == 1 && i < len(s.ties); i++ {
			followers := s.ties[i].followers
			after, _ := slices.BinarySearchFunc(followers, p.column, func(other profile, column int) int { return other.column - column })
			near := followers[max(after-1, 0):min(after+1, len(followers))]
			isAmongThem := len(near) == 2 && !slices.ContainsFunc(s.profiles[near[0].column+1:near[1].column], func(other profile) bool { return other.distinct > 1 })
			if isAmongThem || len(followers) > 2 && len(p.words) > 1 && slices.ContainsFunc(near, func(other profile) bool { return len(other.words) > 1 && other.words[0] == p.words[0] }) {
				s.ties[i].followers = slices.Insert(followers, after, p)
				break
			}
		}
	}
}

// settings returns the columns against which nothing speaks so far.
func (s *selection) settings() []profile {
	return slices.DeleteFunc(slices.Clone(s.profiles), func(p profile) bool { return s.objections[p.column] != "" })
}

// object leaves out the settings for which a test holds, unless that is all of them.
func (s *selection) object(objection string, holds func(profile) bool) {
	settings := s.settings()
	if found := slices.DeleteFunc(slices.Clone(settings), func(p profile) bool { return !holds(p) }); len(found) < len(settings) {
		for _, p := range found {
			s.objections[p.column] = objection
		}
	}
}

// inputs returns the other columns of its row that a cell's formula reads.
func (t *table) inputs(at place) (columns []int) {
	if !t.hasFormula(at) {
		return nil
	}
	for _, term := range termsOf(t.worksheet.formulas[at].text) {
		a, ok := parseArea(term.word)
		if e := t.excelTable; e != nil && term.brackets != "" {
			a, ok = e.resolve(at, term)
		}
		if ok && term.followsRow() && (term.sheet == "" || term.sheet == t.sheet) && a.top == at.row && a.bottom == at.row {
			for column := a.left; column <= min(a.right, len(t.names)-1); column++ {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// isCalculated holds for an amount that is worked out from the scale, but not for a setting that is looked up by the row's ID.
func (s *selection) isCalculated(p profile) bool {
	sample, calculated := s.rows[:min(len(s.rows), headRows)], 0
	for _, r := range sample {
		calculated += btoi(slices.ContainsFunc(s.inputs(place{p.column, r.number}), func(column int) bool {
			return s.profiles[column].irrelevance() == "" && !s.profiles[column].counts && !s.profiles[column].serial
		}))
	}
	return 2*calculated > len(sample)
}

// leaveOutResults goes by where a column stands, as results tend to stand together at the end, and by how it bears on the objective.
func (s *selection) leaveOutResults() {
	varies := func(p profile) bool { return p.texts == 0 && 2*p.distinct > p.numbers && !p.mentions(settingWords) }
	isNamed := func(p profile) bool {
		const resultWords = higherWords + " " + lowerWords
		// "conversion" is one even if it is mostly 100, but "ionic strength" may be set.
		return p.texts == 0 && (p.mentions(resultWords) && (varies(p) || p.consistsOf(resultWords+" "+productWords)) || p.isNamedAsAmount() && (varies(p) || p.column > s.goal))
	}
	before := slices.DeleteFunc(s.settings(), func(p profile) bool { return p.column > s.goal })
	for len(before) > 1 && isNamed(before[len(before)-1]) {
		s.objections[before[len(before)-1].column], before = anotherResult, before[:len(before)-1]
	}
	firstAfter := slices.IndexFunc(s.profiles, func(p profile) bool { return p.column > s.goal && s.objections[p.column] == "" && !isNamed(p) })
	s.object(anotherResult, func(p profile) bool {
		isNext := p.column < firstAfter
		return p.column > s.goal && (isNamed(p) && (len(before) > 0 || isNext) || len(before) > 1 && varies(p))
	})
	read := s.inputs(place{s.goal, s.rows[0].number})
	if settings := s.settings(); 2*len(slices.DeleteFunc(slices.Clone(settings), func(p profile) bool { return !slices.Contains(read, p.column) })) <= len(settings) {
		s.object("the objective is calculated from it", func(p profile) bool { return varies(p) && slices.Contains(read, p.column) })
	}
	s.object("it is in step with the objective, like another result", func(p profile) bool {
		if !varies(p) || len(before) == 0 || p.column == before[0].column {
			return false
		}
		var own, goal []float64
		for _, r := range s.rows {
			if x, y := s.plainValue(r, s.goal), s.plainValue(r, p.column); x.IsNumber() && y.IsNumber() {
				goal, own = append(goal, x.Float()), append(own, y.Float())
			}
		}
		const tolerance = 0.02
		return isLinear(goal, own, tolerance)
	})
}

// explain says why each column was left out, and names together those that follow from one.
func (s *selection) explain(d *Draft) {
	grouped := map[int]bool{}
	for _, tie := range s.ties {
		for _, p := range tie.followers {
			grouped[p.column] = true
		}
	}
	last := absent
	for _, p := range s.profiles {
		switch objection := s.objections[p.column]; {
		case p.column == s.goal || p.chosen || grouped[p.column]:
		case objection == "":
			if last != absent && last < s.goal && s.goal < p.column {
				d.remarkf("%s stands after the objective; remove it and any that follow if they are measured, not set.", quote(p.name))
			}
			last = p.column
		case p.aside:
			d.remarkf("Left out column %d, %s: %s.", p.column+1, quote(p.name), objection)
		case p.name != "":
			d.remarkf("Left out %s: %s.", quote(p.name), objection)
		case p.filled() > 0:
			d.remarkf("Left out column %d: %s.", p.column+1, objection)
		}
	}
	for _, tie := range s.ties {
		d.remarkf("Left out %s: in every row, %s decides %s.", namesOf(tie.followers), quote(tie.leader.name), []string{"it", "them"}[min(len(tie.followers)-1, 1)])
	}
}

func namesOf(profiles []profile) string {
	const mostNamed = 6
	var names []string
	for _, p := range profiles[:min(len(profiles), mostNamed)] {
		names = append(names, quote(p.name))
	}
	if more := len(profiles) - mostNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more)
	}
	return strings.Join(names, ", ")
}

func (s *selection) tieOf(p profile) tie {
	if i := slices.IndexFunc(s.ties, func(found tie) bool { return found.leader.column == p.column }); i >= 0 {
		return s.ties[i]
	}
	return tie{}
}

// describe makes descriptors of the numbers that follow from a category, if there are some, and not too many for a study file.
func (s *selection) describe(d *Draft, parameter *lode.Parameter, p profile) {
	const fewestColumns, fewestCategories, mostNumbers = 2, 3, 20_000
	columns := slices.DeleteFunc(slices.Clone(s.tieOf(p).followers), func(follower profile) bool { return follower.texts > 0 || follower.distinct == 1 })
	if len(columns) < fewestColumns || len(parameter.Values) < fewestCategories || len(columns)*len(parameter.Values) > mostNumbers {
		return
	}
	category := s.categoryColumn(*parameter, p.column)
	parameter.Descriptors = map[string][]float64{}
	for _, r := range s.rows {
		if value, listed := category.listed(r); listed && parameter.Descriptors[value.String()] == nil {
			for _, follower := range columns {
				parameter.Descriptors[value.String()] = append(parameter.Descriptors[value.String()], s.plainValue(r, follower.column).Float())
			}
		}
	}
	d.remarkf("The descriptors of %s are %s, so that a result for one informs those like it.", quote(p.name), namesOf(columns))
}

// takeUnitsOff makes numbers of the columns, from the given one on, in which every cell is a number with one unit, or says that there is none yet.
func (t *table) takeUnitsOff(from int) {
	for column := from; column < len(t.names); column++ {
		common, count := t.commonUnit(column, true)
		if count == 0 {
			continue
		}
		isResult := profile{words: wordsOf(t.names[column])}.isNamedAsResult()
		if !slices.ContainsFunc(t.rows, func(r row) bool {
			q, ok := t.quantity(r, column)
			return !isResult && !r.blank(column) && !r.isNumber(column) && !isVerdict(t.text(r, column)) && (!ok || unitKey(q.unit) != unitKey(common.unit))
		}) {
			t.readAsNumbers(column)
		}
	}
}
