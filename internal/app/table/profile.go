package table

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/reading"
)

// profile is what drafting knows of a column.
type profile struct {
	column int
	name   string
	words  []string // of the name, in lower case, without a unit in brackets
	// bookkeeping marks a column that has a name in the file but none for lode.
	// That may be because it is aside.
	bookkeeping, aside bool
	// measured marks a column that the file's writer is known to use for a
	// result, and optimized one that it uses for the objective.
	measured, optimized bool
	// suggested marks a column that the writer is known to use for a parameter.
	suggested bool
	// chosen marks an objective after the first.
	chosen bool

	rows, numbers, texts, distinct int
	// Among the texts are dates, and outcomes such as "failed".
	dates, outcomes int
	// verdicts counts the texts that only a result has, and awaited the formulas that lack their reading.
	verdicts, awaited int
	// distinctNumbers leaves out the texts, of which one such as "pending" may fill most rows.
	distinctNumbers int
	// firstBlank and firstText are row numbers, or 0.
	firstBlank, firstText int
	// counts is set if the numbers go up by one from row to row.
	// climbs is set if they go up by one or stay, as the numbers of batches do.
	counts, climbs bool
	// serial is set if the texts differ in their digits alone.
	serial bool
}

var datePattern = lazy.Pattern(`^(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|\d\d?:\d\d(:\d\d)?|` +
	`\d\d?[-. ]+\p{L}{3,9}[-. ]+\d{2,4}|\p{L}{3,9}\.? \d\d?,? \d{4})([ T,].*)?$`)

func (t *table) profiles(rows []row) []profile {
	profiles := make([]profile, len(t.names))
	fromOptuna := t.isOptunas()
	for column := range profiles {
		p := t.profile(rows, column)
		if written := t.header.cell(column); fromOptuna {
			p.measured, p.optimized = !strings.HasPrefix(written, optunaParameter), isOptunaValue(written)
			p.suggested = !p.measured
		}
		profiles[column] = p
	}
	return profiles
}

func (t *table) profile(rows []row, column int) profile {
	p := profile{column: column, name: t.names[column], rows: len(rows)}
	if (p.name == "" || p.name == stateColumn && t.isOptunas()) && !t.header.blank(column) {
		p.name, p.bookkeeping, p.aside = t.text(t.header, column), true, t.aside[column]
	}
	p.words = wordsOf(p.name)
	seen, stems := map[string]bool{}, map[string]bool{}
	const fewestCounted = 4
	p.counts, p.climbs = len(rows) >= fewestCounted, true
	var previous float64
	for i, r := range rows {
		text := t.text(r, column)
		if p.climbs {
			n, _ := scanNumeral(text)
			value, _ := n.value()
			p.climbs = r.isNumber(column) && (i == 0 || value == previous+1 || value == previous)
			p.counts, previous = p.counts && p.climbs && (i == 0 || value != previous), value
		}
		switch {
		case text == "":
			p.firstBlank = cmp.Or(p.firstBlank, r.number)
			p.awaited += btoi(t.waits[place{column, r.number}].cause != "")
			continue
		case r.isNumber(column):
			p.numbers, p.distinctNumbers = p.numbers+1, p.distinctNumbers+btoi(!seen[text])
		default:
			p.texts++
			p.firstText = cmp.Or(p.firstText, r.number)
			switch {
			case r.kind(column) == kindDate || datePattern().MatchString(text):
				p.dates++
			case isVerdict(text):
				p.outcomes, p.verdicts = p.outcomes+1, p.verdicts+1
			case outcomeOf(text) != "":
				p.outcomes++
			}
			stems[strings.TrimRightFunc(text, unicode.IsDigit)] = true
		}
		seen[text] = true
	}
	p.distinct, p.serial = len(seen), len(stems) == 1 && p.numbers == 0
	return p
}

// isVerdict holds for what only a result can be. A setting too may be "yes" or "n/a".
func isVerdict(text string) bool {
	read, _ := reading.ParseWith(text, func(limit string) (float64, bool) { return 0, isNumeral(limit) })
	state := outcomeOf(text)
	return read.Censored() || read.Text == "pass" || state == lode.Pending || state == lode.Failed && !isNonFinite(text)
}

func (p profile) filled() int { return p.numbers + p.texts }

func (p profile) isNamedAsID() bool {
	return p.consistsOf(identityWords) || p.endsIn("id uuid eln") || len(p.words) > 1 && p.endsIn("no nr # code ref page") && p.mentions(recordWords)
}

func (p profile) isNamedAsResult() bool { return p.endsIn(higherWords) || p.endsIn(lowerWords) }

func (p profile) seemsMaximized() bool {
	return !p.mentions(lowerWords) && (p.mentions(higherWords) || !p.mentions(costWords) && !p.optimized)
}

// promise is higher the more a column looks like the objective, and 0 if it cannot be.
func (p profile) promise() int {
	named := p.isNamedAsResult() || p.mentions(yieldWords) && !p.mentions(plannedWords) || p.consistsOf(neutralWords) && p.name != "y"
	strays := p.texts - p.outcomes
	switch {
	case p.optimized:
		return 6
	case p.irrelevance() != "", strays > p.numbers, p.numbers == 0 && p.verdicts == 0 && !named:
		return 0
	case p.counts && !named:
		return 1
	case 2*(p.filled()+p.awaited) < p.rows && !named:
		return 2 // a figure noted now and then
	case named && (2*p.distinctNumbers > p.numbers || p.numbers == 0 || p.verdicts > 0 || p.mentions(yieldWords)):
		return 5
	case p.outcomes > 0:
		return 4
	default:
		return 3
	}
}

// standing decides between columns of equal promise. A yield in percent comes before its mass, and any result before a cost.
func (p profile) standing() int {
	switch {
	case p.mentions(plannedWords), p.isNamedAsAmount():
		return -1
	case p.mentions(yieldWords):
		return 1 + btoi(strings.Contains(p.name, "%") || len(wordsOf(strings.NewReplacer("(", " ", "[", " ").Replace(p.name))) == 1)
	default:
		return 0
	}
}

// irrelevance says why a column is neither a parameter nor the objective, if so.
func (p profile) irrelevance() string {
	name := fold(p.name)
	switch {
	case p.aside:
		return "it belongs to a side calculation"
	case name == "":
		return "it has no name"
	case isOwn(name):
		return "it is lode's own"
	case p.bookkeeping:
		return "it is Optuna's own"
	case strings.HasSuffix(name, noiseSuffix):
		return "it is the noise of a result"
	case p.suggested && name != "slot" && name != "trial":
		return ""
	case p.isNamedAsID(), strings.HasPrefix(name, "unnamed:"):
		return "its name is that of an identifier"
	case 2*p.dates > p.filled(), p.endsIn(dateWords):
		return "it holds dates or times"
	case p.endsIn(noteWords):
		return "it holds notes"
	case name == "slot":
		return "its name is reserved"
	default:
		return ""
	}
}

// objection says why a column is not a parameter, if so.
func (p profile) objection() string {
	// Up to this many rows, each may well try a category of its own.
	const mostUnrepeated = 12
	switch {
	case p.irrelevance() != "":
		return p.irrelevance()
	case p.filled() == 0:
		return "it is empty"
	case p.suggested:
		return ""
	case p.measured:
		return "it is another result"
	case p.verdicts > 0 && p.texts == p.outcomes, p.numbers > 0 && p.mentions(yieldWords):
		return anotherResult
	case p.consistsOf(groupWords+" no nr number #") && (p.texts > 0 && p.serial || p.climbs || p.consistsOf("replicate rep repeat")):
		return "it labels groups of trials"
	case p.firstBlank > 0:
		return fmt.Sprintf("it is blank in row %d, and a parameter needs a value in every row", p.firstBlank)
	case p.numbers > 0 && p.isNamedAsResult() && 2*p.distinct > p.rows:
		return anotherResult
	case p.texts > 0 && p.numbers > p.texts && (p.distinct > mostLevels || p.texts == 1):
		return fmt.Sprintf("it holds numbers, but not in row %d", p.firstText)
	case p.mentions(substanceWords) && p.consistsOf(substanceWords+" name smiles"):
		return ""
	case p.texts > 0 && p.distinct == p.rows && p.rows > 2 && p.serial,
		p.texts > 0 && p.rows > mostUnrepeated && 10*p.distinct >= 9*p.rows:
		return "its texts hardly repeat, like identifiers or notes"
	default:
		return ""
	}
}
