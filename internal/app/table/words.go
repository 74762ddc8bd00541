package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/lode/lode/internal/app/lazy"
)

var (
	unitPattern = lazy.Pattern(`\(.*?\)|\[.*?\]`)
	humpPattern = lazy.Pattern(`(\p{Ll})(\p{Lu})`)
)

func wordsOf(name string) []string {
	name = humpPattern().ReplaceAllString(unitPattern().ReplaceAllString(name, ""), "$1 $2")
	return strings.FieldsFunc(fold(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '#' })
}

// The words by which a column's name is judged.
const (
	higherWords = "yield accuracy acc score reward conversion selectivity purity efficiency throughput " +
		"strength toughness auc f1 recall profit fitness ee ausbeute rendement"
	lowerWords = "loss error err rmse mse mae perplexity latency regret instability impurity impurities " +
		"defects residual roughness wer fehler"
	// costWords name things that are better low, but are as often set as measured.
	costWords     = "cost price time runtime seconds ms duration memory size energy waste deviation distance"
	neutralWords  = "result value objective outcome response y"
	identityWords = "id uuid no nr num number # index idx run row trial exp experiment entry sample serial unnamed"
	noteWords     = "note notes comment comments remark remarks description observations operator author status " +
		"notiz notizen kommentar bemerkung"
	dateWords = "date datetime timestamp datum"
)

// summaryWords label a row that sums up others.
const summaryWords = "total totals sum average avg mean median sd std stdev min max summe gesamt mittelwert moyenne somme"

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func (p profile) mentions(list string) bool {
	return slices.ContainsFunc(p.words, func(word string) bool { return isAmong(word, list) })
}

func (p profile) endsIn(list string) bool {
	return len(p.words) > 0 && isAmong(p.words[len(p.words)-1], list)
}

// consistsOf holds for "Run no." but not for "run time".
func (p profile) consistsOf(list string) bool {
	return len(p.words) > 0 && !slices.ContainsFunc(p.words, func(word string) bool { return !isAmong(word, list) })
}
