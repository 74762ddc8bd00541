// Package ledger holds a study's trials: their numbers and roles, the rules by which they get their
// outcomes, and what counts as best so far. It does no I/O.
//
// Package lode gives [Trial], [State], [Role] and [Interim] their public names, so what
// concerns those is written here as functions, which stay private, and not as methods.
package ledger

import (
	"cmp"
	"slices"
)

// Ledger is a study's trials in the order of time. Each keeps the number under which it came, so those of
// a table may have gaps and be out of order. The zero Ledger is empty. It is not safe for concurrent use.
type Ledger struct {
	trials []Trial
	// moved holds the position of each trial whose number is not its position.
	moved  map[int]int
	next   int
	counts Counts
	// finished holds the positions of the trials that have an outcome, in the order in which they got it.
	finished []int
	best     bestSoFar
}

// Counts says how many trials of the search are in each state. The runs that confirm a gain are no part of it.
type Counts struct {
	Complete, Failed, Pruned int
	// Open counts the trials that are pending or running.
	Open int
	// Curves counts the complete trials that made several interim reports.
	Curves int
}

// Finished counts the trials that have an outcome.
func (c Counts) Finished() int { return c.Complete + c.Failed + c.Pruned }

// Spent counts the trials that take up budget.
func (c Counts) Spent() int { return c.Finished() + c.Open }

// Add counts a trial so many times, which may be negative.
func (c *Counts) Add(t Trial, times int) {
	switch {
	case IsConfirmation(t):
	case IsOpen(t):
		c.Open += times
	case t.State == Failed:
		c.Failed += times
	case t.State == Pruned:
		c.Pruned += times
	case t.State == Complete:
		c.Complete += times
		for _, curve := range t.Curves {
			if len(curve) > 1 {
				c.Curves += times
				break
			}
		}
	}
}

// Trials returns every trial. The caller must not change them, nor keep the slice past the next change.
func (l *Ledger) Trials() []Trial { return l.trials }

// Counts returns how far the search has come.
func (l *Ledger) Counts() Counts { return l.counts }

// Next returns the number that a new trial gets: one more than the highest.
func (l *Ledger) Next() int { return l.next }

// Position returns where a trial stands among [Ledger.Trials].
func (l *Ledger) Position(number int) (position int, found bool) {
	if number >= 0 && number < len(l.trials) && l.trials[number].Number == number {
		return number, true
	}
	position, found = l.moved[number]
	return position, found
}

// Find returns the trial of a number.
func (l *Ledger) Find(number int) (Trial, error) {
	position, found := l.Position(number)
	if !found {
		return Trial{}, NoTrial(number)
	}
	return l.trials[position], nil
}

// Grow makes room for so many more trials.
func (l *Ledger) Grow(trials int) { l.trials = slices.Grow(l.trials, trials) }

// Put replaces the trial that has t's number, or else appends t, and returns its position. It takes t's maps over.
func (l *Ledger) Put(t Trial) (position int) {
	t.Role = cmp.Or(t.Role, Search)
	position, found := l.Position(t.Number)
	switch {
	case !found:
		if position = len(l.trials); position != t.Number {
			if l.moved == nil {
				l.moved = map[int]int{}
			}
			l.moved[t.Number] = position
		}
		l.trials, l.next = append(l.trials, t), max(l.next, t.Number+1)
	case IsOpen(l.trials[position]):
		l.counts.Add(l.trials[position], -1)
	default: // a correction, which may take back the best
		l.counts.Add(l.trials[position], -1)
		l.trials[position], l.best = t, bestSoFar{}
		l.counts.Add(t, 1)
		if IsOpen(t) {
			l.finished = slices.DeleteFunc(l.finished, func(other int) bool { return other == position })
		}
		return position
	}
	l.trials[position] = t
	if l.counts.Add(t, 1); !IsOpen(t) {
		l.finished = append(l.finished, position)
	}
	return position
}

// Withdraw removes the trials from a position on. They must be suggestions that nobody has seen.
func (l *Ledger) Withdraw(position int) {
	for _, t := range slices.Backward(l.trials[position:]) {
		l.counts.Add(t, -1)
		delete(l.moved, t.Number)
		l.next = t.Number
	}
	l.trials = l.trials[:position]
}

// Renumber makes the numbers of a table's trials distinct. A trial keeps its own unless that is negative,
// which stands for none, or an earlier trial has it. It then gets the first free one after those before it.
func Renumber(trials []Trial) {
	owners := map[int]int{}
	for i, t := range slices.Backward(trials) {
		if t.Number >= 0 {
			owners[t.Number] = i
		}
	}
	free := 0
	for i := range trials {
		if owner, stated := owners[trials[i].Number]; !stated || owner != i {
			for _, taken := owners[free]; taken; _, taken = owners[free] {
				free++
			}
			trials[i].Number = free
		}
		free = max(free, trials[i].Number+1)
	}
}

// NextAfter returns what [Ledger.Next] does for some trials.
func NextAfter(trials []Trial) (next int) {
	for _, t := range trials {
		next = max(next, t.Number+1)
	}
	return next
}
