package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// The columns that lode adds.
const (
	ownPrefix    = "lode_"
	numberColumn = ownPrefix + "number"
	stateColumn  = ownPrefix + "state"
	reasonColumn = ownPrefix + "reason"
	roleColumn   = ownPrefix + "role"
	lostColumn   = ownPrefix + "lost"
	// stepColumn names what a trial's curves count. Each result that has curves has a column under each prefix.
	stepColumn  = ownPrefix + "step"
	stepsPrefix = ownPrefix + "steps_"
	curvePrefix = ownPrefix + "curve_"
	noiseSuffix = "_se"
)

// query says which columns a reader is after. The header, the separator and the
// sheet are whichever answer it best; an empty query goes by the table's shape.
type query struct {
	parameters []string
	results    Measures // empty if no column of results is needed
	edits      []Edit
	// sheet is the one to read. Among several that serve equally, one without
	// the column named by without is preferred, and then the one named by hint.
	sheet, hint, without string
	// byWidth says that the header's names may be numbers, as the bits of a fingerprint are, so only its width tells it from a title.
	byWidth bool
}

func queryFor(space lode.Space, results Measures, edits ...Edit) query {
	q := query{results: results, edits: edits, sheet: results.Sheet}
	for _, parameter := range space {
		q.parameters = append(q.parameters, parameter.Name)
	}
	return q
}

func (q query) names() []string { return slices.Concat(q.parameters, q.results.names()) }

// sought returns the set of its names, folded.
func (q query) sought() map[string]bool {
	sought := map[string]bool{}
	for _, name := range q.names() {
		sought[fold(name)] = true
	}
	return sought
}

// fit says how well a row would serve as the header.
type fit struct {
	index int // of the row
	found int // names of the query that it has
	texts int // different cells that could be names at all
	// aligned counts the rows from it on that have as many cells as it has.
	aligned int
}

// findHeader returns the first of the leading rows that has most of the names
// sought or, if no row has any, most cells that are not numbers.
func findHeader(rows []row, q query) fit {
	sought := q.sought()
	rows = rows[:min(len(rows), headRows)]
	var best fit
	if q.byWidth {
		return firstOfUsualWidth(rows)
	}
	for i, r := range rows {
		candidate := fitOf(columnNames(r.cells, q), sought)
		// An objective's name alone may also label a figure above the table.
		if candidate.found > best.found || candidate.found == best.found && (best.found == 0 || q.parameters == nil) && candidate.texts > best.texts {
			best, best.index = candidate, i
		}
		if q.parameters != nil && best.found == len(sought) {
			break
		}
	}
	for _, r := range rows[best.index:] {
		if len(r.cells) == len(rows[best.index].cells) {
			best.aligned++
		}
	}
	return best
}

// firstOfUsualWidth returns the first row that reaches as far as most do.
func firstOfUsualWidth(rows []row) (f fit) {
	if len(rows) == 0 {
		return f
	}
	reaches := make([]int, len(rows))
	for i, r := range rows {
		for reaches[i] = len(r.cells); !isFilled(r.cell(reaches[i] - 1)); {
			reaches[i]--
		}
	}
	usual := slices.Sorted(slices.Values(reaches))[len(rows)/2]
	f.index = slices.IndexFunc(reaches, func(reach int) bool { return reach >= usual })
	f.texts = reaches[f.index]
	for _, r := range rows[f.index:] {
		if len(r.cells) == len(rows[f.index].cells) {
			f.aligned++
		}
	}
	return f
}

func fitOf(names []string, sought map[string]bool) fit {
	var f fit
	found, texts := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		if isName(name) {
			texts[name] = true
		}
		if key := fold(name); sought[key] {
			found[key] = true
		}
	}
	f.found, f.texts = len(found), len(texts)
	return f
}

func isName(text string) bool { return text != "" && !isNumeral(text) }

// compare orders two ways to read a file, the worse first.
func (f fit) compare(other fit) int {
	const fewestColumns = 2
	return cmp.Or(
		cmp.Compare(f.found, other.found),
		cmp.Compare(min(f.texts, fewestColumns), min(other.texts, fewestColumns)),
		cmp.Compare(f.aligned, other.aligned),
	)
}

func columnNames(cells []string, q query) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = q.ownSpelling(unescape(trim(cell)))
	}
	if isOptunaHeader(names, q) {
		names = fromOptunaHeader(names, q)
	}
	return q.renamed(names)
}

// divide finds the header among a file's rows and keeps what lies under it.
func (t *table) divide(rows []row) error {
	if len(rows) == 0 {
		return invalidf("%s: empty, without even a header", t.place())
	}
	index := findHeader(rows, t.query).index
	t.header, t.last = rows[index], rows[len(rows)-1]
	t.names = columnNames(t.header.cells, t.query)
	for _, name := range t.names {
		t.keys = append(t.keys, fold(name))
	}
	t.rows, t.units, t.doubts = rows[index+1:], map[int]string{}, map[place]string{}
	if t.worksheet != nil {
		t.below, t.excelTable = slices.Clone(rows[index:]), t.findExcelTable()
	}
	t.setAside()
	const mostLegends = 3
	for len(t.legends) < mostLegends && len(t.rows) > 0 && t.isLegend(t.rows[0], t.rows[1:]) {
		t.legends, t.rows = append(t.legends, t.rows[0]), t.rows[1:]
	}
	span := t.span()
	t.rows = slices.DeleteFunc(t.rows, func(r row) bool {
		if t.isAside(r) || t.isTotals(r.number) {
			t.skipped = append(t.skipped, r)
			return true
		}
		return !t.query.byWidth && t.firstInside(r, span) == absent && t.checkWidth(r) == nil
	})
	if len(t.rows) > maxRows {
		return tooManyRows(t.path)
	}
	return t.checkNoSummary()
}

// isAside reports a comment, or the header once more, as where two files were joined.
func (t *table) isAside(r row) bool {
	if strings.HasPrefix(r.cell(0), "# ") && len(t.names) > 1 && !slices.ContainsFunc(r.cells[1:], isFilled) {
		return true
	}
	return len(t.names) > 1 && slices.EqualFunc(r.cells, t.header.cells, func(a, b string) bool { return trim(a) == trim(b) })
}

// checkNoSummary refuses totals or averages at the foot, which could pass for a trial. Their
// label is no label if its column is a parameter's, or has such words further up too.
func (t *table) checkNoSummary() error {
	if len(t.rows) < 2 {
		return nil
	}
	last := t.rows[len(t.rows)-1]
	column := max(t.firstInside(last, t.span()), 0)
	isSummary := func(r row) bool { return isAmong(strings.TrimRight(fold(r.cell(column)), ":."), summaryWords) }
	if !isSummary(last) || column >= len(t.keys) || slices.ContainsFunc(t.query.parameters, func(name string) bool { return fold(name) == t.keys[column] }) {
		return nil
	}
	first := slices.IndexFunc(t.rows, isSummary)
	if first == 0 || slices.ContainsFunc(t.rows[first:], func(r row) bool { return !isSummary(r) }) {
		return nil
	}
	return t.rowErrorf(t.rows[first], "%s looks like a summary of the rows above; move it over the header or to another sheet, or if it is a trial, label it otherwise",
		quote(t.text(t.rows[first], column)))
}
