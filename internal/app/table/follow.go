package table

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/lode/lode"
)

// coded is a column with each different value replaced by a number from 0, and a blank by -1.
type coded struct {
	profile
	codes []int32
	kinds int
	// values holds its numbers, if it has nothing else.
	values []float64
	// length is that of all its different texts together.
	length int
}

// encodeColumns leaves out each row that repeats another in all the columns: a replicate is no further evidence of a tie between them.
func (t *table) encodeColumns(rows []row, profiles []profile) []*coded {
	columns, known := make([]*coded, len(profiles)), make([]map[lode.Value]int32, len(profiles))
	for i, p := range profiles {
		columns[i], known[i] = &coded{profile: p}, map[lode.Value]int32{blank: -1}
	}
	var (
		seen   = map[string]bool{}
		key    []byte
		values = make([]lode.Value, len(profiles))
	)
	for _, r := range rows {
		key = key[:0]
		for i, c := range columns {
			values[i] = t.plainValue(r, c.column)
			if _, found := known[i][values[i]]; !found {
				known[i][values[i]] = int32(c.kinds)
				c.kinds, c.length = c.kinds+1, c.length+len(r.cell(c.column))
			}
			key = binary.AppendVarint(key, int64(known[i][values[i]]))
		}
		if seen[string(key)] {
			continue
		}
		seen[string(key)] = true
		for i, c := range columns {
			if c.codes = append(c.codes, known[i][values[i]]); c.numbers == c.rows {
				c.values = append(c.values, values[i].Float())
			}
		}
	}
	return columns
}

// plainValue returns the same value for two spellings of a number.
func (t *table) plainValue(r row, column int) lode.Value {
	if r.isNumber(column) {
		if number, err := t.number(r, column); err == nil {
			return lode.Number(number + 0)
		}
	}
	return lode.Text(t.text(r, column))
}

// chanceOfFollowing returns about how likely it is that, by luck alone, rows which agree in
// a leader agree in the follower as often as they do. It is over 1 if some do not.
func chanceOfFollowing(leader, follower *coded) float64 {
	partners, repeats := slices.Repeat([]int32{-1}, leader.kinds), 0
	for i, code := range leader.codes {
		switch own := follower.codes[i]; {
		case code < 0 || own < 0:
		case partners[code] < 0:
			partners[code] = own
		case partners[code] != own:
			return math.Inf(1)
		default:
			repeats++
		}
	}
	var filled, agreeing float64
	counts := make([]float64, follower.kinds)
	for _, code := range follower.codes {
		if code >= 0 {
			filled, agreeing = filled+1, agreeing+2*counts[code]
			counts[code]++
		}
	}
	return math.Pow(agreeing/max(filled*(filled-1), 1), float64(repeats))
}

// follows reports whether a column tells nothing that a leader does not. Under a category, that is any
// column that it determines. Under a number, it takes two that determine each other, unless others have tied it down already.
func (c *coded) follows(leader *coded, isTied bool) bool {
	const mutualChance, oneWayChance = 0.02, 0.001
	switch mutual := c.kinds == leader.kinds; {
	case c.kinds < 2 || c.kinds > leader.kinds || leader.isComplement(c):
		return false
	case mutual && leader.texts > 0 && c.mentions(aliasWords+" "+descriptorWords):
		return chanceOfFollowing(leader, c) <= 1
	case mutual:
		return chanceOfFollowing(leader, c) < mutualChance
	default:
		return (leader.texts > 0 || isTied) && chanceOfFollowing(leader, c) < oneWayChance
	}
}

// isComplement reports the two parts of a mixture, which a constraint ties better.
func (c *coded) isComplement(other *coded) bool {
	if c.kinds <= 2 || c.values == nil || other.values == nil || commonTotal([]float64{c.values[0] + other.values[0]}) == 0 {
		return false
	}
	sums := slices.Clone(c.values)
	for i := range sums {
		sums[i] += other.values[i]
	}
	return commonTotal(sums) > 0
}

// isLinear reports whether y is a straight line in x, within a share of its range, as an amount in mg is in mmol.
func isLinear(x, y []float64, tolerance float64) bool {
	const fewestRows = 5
	if len(x) < fewestRows || len(y) != len(x) {
		return false
	}
	low, high := slices.Index(x, slices.Min(x)), slices.Index(x, slices.Max(x))
	rise, between := y[high]-y[low], 0
	for i := range x {
		if !(math.Abs(y[low]+rise*(x[i]-x[low])/(x[high]-x[low])-y[i]) < tolerance*math.Abs(rise)) {
			return false
		}
		if x[low] < x[i] && x[i] < x[high] {
			between++
		}
	}
	return between >= fewestRows-2
}

// tie is a column with those that follow from it.
type tie struct {
	leader    profile
	followers []profile
	// byLevels says that they are known only at the values that the table has.
	byLevels bool
}

// ties finds the columns that must not be set independently. Names lead before numbers, and short names before long ones.
func (t *table) ties(rows []row, profiles []profile) (ties []tie) {
	const mostRows, mostColumns = 50_000, 2000 // So many rows show any tie, and no study has so many parameters.
	stride := len(rows)/mostRows + 1
	sample := make([]row, 0, len(rows)/stride+1)
	for i := 0; i < len(rows); i += stride {
		sample = append(sample, rows[i+i/stride%min(stride, len(rows)-i)]) // The offset varies, lest it keep step with a factorial.
	}
	columns := t.encodeColumns(sample, profiles[:min(len(profiles), mostColumns)])
	rank := func(c *coded) []int {
		return []int{-min(c.texts, 1), -c.kinds, btoi(c.mentions(aliasWords)), min(c.texts, 1) * c.length}
	}
	slices.SortStableFunc(columns, func(a, b *coded) int { return slices.Compare(rank(a), rank(b)) })
	for ; len(columns) > 0; columns = columns[1:] {
		leader := columns[0]
		found := tie{leader: leader.profile}
		rest := slices.DeleteFunc(columns[1:], func(c *coded) bool {
			const tolerance, fewestTied = 0.005, 2
			isLine := !leader.isComplement(c) && c.kinds > 2 && isLinear(leader.values, c.values, tolerance)
			if !isLine && !c.follows(leader, found.byLevels && len(found.followers) >= fewestTied) {
				return false
			}
			found.followers, found.byLevels = append(found.followers, c.profile), found.byLevels || !isLine
			return true
		})
		if columns = columns[:1+len(rest)]; found.followers != nil {
			slices.SortFunc(found.followers, func(a, b profile) int { return cmp.Compare(a.column, b.column) })
			ties = append(ties, found)
		}
	}
	return ties
}

func btoi(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
