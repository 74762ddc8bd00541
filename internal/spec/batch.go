package spec

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// MostInBatch is the most trials that one call gives.
const MostInBatch = 1000

// WellName is the name of the text, and of the column, that says where on a plate a trial lies.
const WellName = "lode_well"

// Layout is the shape of a batch.
type Layout struct {
	// Count is the number of trials, and Copies how many in a row are at each point.
	Count, Copies int
	// Rows is how many wells a column of the plate has, or 0 without one.
	Rows int
}

// standardRows gives the rows of the microplates that are known by their number of wells.
var standardRows = map[int]int{6: 2, 12: 3, 24: 4, 48: 6, 96: 8, 384: 16}

// NewLayout checks what is asked of a batch, whose first points are so many repeats of given ones.
// A count of 0 fills the plate or, without one, gives just the repeats, or one point.
func NewLayout(count, copies, repeats int, plate string) (Layout, error) {
	l := Layout{Count: count, Copies: cmp.Or(copies, 1)}
	if l.Copies < 1 || l.Copies > MostInBatch {
		return l, Place{"copies"}.Errorf("must be from 1 to %d, not %d", MostInBatch, copies)
	}
	if plate != "" {
		rows, columns, err := parsePlate(plate)
		if err != nil {
			return l, err
		}
		if l.Rows, l.Count = rows, cmp.Or(count, rows*columns/l.Copies*l.Copies, l.Copies); l.Count > rows*columns {
			return l, Place{"plate"}.Errorf("has %d wells, too few for %d trials", rows*columns, l.Count)
		}
	}
	switch l.Count = cmp.Or(l.Count, max(repeats, 1)*l.Copies); {
	case l.Count < 0 || l.Count > MostInBatch:
		return l, Place{"batch"}.Errorf("must have from 0 to %d trials, not %d", MostInBatch, l.Count)
	case l.Count%l.Copies != 0:
		return l, Place{"copies"}.Errorf("%d of each point cannot make %d trials; ask for %d", l.Copies, l.Count, (l.Count/l.Copies+1)*l.Copies)
	case repeats*l.Copies > l.Count:
		return l, Place{"repeat"}.Errorf("takes %d trials, and the batch has only %d", repeats*l.Copies, l.Count)
	default:
		return l, nil
	}
}

func parsePlate(plate string) (rows, columns int, err error) {
	before, after, crossed := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(plate), "x")
	rows, rowsErr := strconv.Atoi(before)
	if standard := standardRows[rows]; standard > 0 && !crossed {
		return standard, rows / standard, nil
	}
	columns, columnsErr := strconv.Atoi(after)
	switch {
	case rowsErr != nil || columnsErr != nil || rows < 1 || columns < 1:
		return 0, 0, Place{"plate"}.Errorf("expected rows by columns, such as 4x6, or 6, 12, 24, 48, 96 or 384 wells, not %q", plate)
	case rows > MostInBatch || columns > MostInBatch:
		return 0, 0, Place{"plate"}.Errorf("is larger than a batch, which has at most %d trials", MostInBatch)
	default:
		return rows, columns, nil
	}
}

// Well names the i-th well, counting down each column in turn: A1, B1 and so on. After row Z comes AA.
func (l Layout) Well(i int) string {
	letters := ""
	for row := i%l.Rows + 1; row > 0; row = (row - 1) / 26 {
		letters = string(rune('A'+(row-1)%26)) + letters
	}
	return fmt.Sprint(letters, i/l.Rows+1)
}
