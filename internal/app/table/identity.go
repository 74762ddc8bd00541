package table

import (
	"slices"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
)

// IDName is the key in a trial's Text of the name that its row has in the user's own records, such as EXP-012.
const IDName = ownPrefix + "id"

var (
	digitRun = lazy.Pattern(`\d+`)
	// shortWord is such as the row of a well, or the a of 12a.
	shortWord = lazy.Pattern(`(^|[^\pL])\pL{1,2}#`)
)

// shapeOf is the same for the IDs of one series.
func shapeOf(id string) string {
	shape := shortWord().ReplaceAllString(digitRun().ReplaceAllString(fold(id), "#"), "${1}a#")
	if i := strings.LastIndexByte(shape, '#'); i >= 0 && i == len(shape)-2 {
		return shape[:i+1]
	}
	return shape
}

// idColumn returns the column that names the rows, or absent. Its cells mostly differ, and either its heading
// says so or it comes first and holds one series. A code is preferred to a plain count.
func (t *table) idColumn() int {
	if own := slices.Index(t.keys, IDName); own >= 0 || slices.Contains(t.keys, stateColumn) {
		return own
	}
	const sampled = 200
	rows, best := t.rows[:min(len(t.rows), sampled)], absent
	for column, name := range t.names {
		if name == "" || isOwn(name) || t.isSought(column) {
			continue
		}
		p := t.profile(rows, column)
		isSeries := column == t.span().first && p.serial && p.distinct == p.filled() && p.filled() > 1
		if !p.isNamedAsID() && !isSeries || strings.HasPrefix(t.keys[column], "unnamed") || p.dates > 0 || 2*p.distinct <= p.filled() {
			continue
		}
		if p.texts > p.numbers {
			return column
		} else if best == absent {
			best = column
		}
	}
	return best
}
