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
	// yieldWords name the result that a chemist is after, where a table has several.
	yieldWords  = "yield ausbeute rendement"
	higherWords = yieldWords + " accuracy acc score reward conversion conv umsatz selectivity purity efficiency throughput " +
		"strength toughness auc f1 recall profit fitness ee ton tof sty productivity recovery"
	lowerWords = "loss error err rmse mse mae perplexity latency regret instability impurity impurities " +
		"defects residual roughness wer fehler pmi byproduct"
	// amountWords name what is measured of a product, and also what is weighed in. With only productWords beside them, they are the former.
	amountWords  = "mass weight area cost price product isolated crude masse kosten"
	productWords = "of per total net dry final peak hplc gc nmr material reagent reagents run mg g mmol mol usd eur gbp"
	settingWords = "temp temperature time conc concentration equiv eq loading pressure ph rate speed ratio flow volume amount scale " +
		"threshold factor lr"
	// substanceWords head a column that may try each substance once, aliasWords one that
	// names it in another way, and descriptorWords one of its properties.
	substanceWords  = "ligand solvent base catalyst additive reagent substrate molecule compound precursor"
	aliasWords      = "smiles inchi inchikey cas iupac formula"
	descriptorWords = "mw homo lumo dipole cone bite tep vbur sterimol pka logp tpsa polarity dielectric electronegativity radius bp"
	// plannedWords mark a figure that is named like a result, but is none.
	plannedWords = "theoretical theor theory expected predicted target"
	// groupWords head a label that several trials share.
	groupWords = "batch plate round condition conditions group set design screen campaign replicate rep repeat"
	// costWords name things that are better low, but are as often set as measured.
	costWords     = "cost price time runtime seconds ms duration memory size energy waste deviation distance"
	neutralWords  = "result value objective outcome response y"
	identityWords = "id uuid no nr num number # index idx run row trial exp experiment entry sample serial well unnamed"
	// recordWords name what an ID may number.
	recordWords = "reaction rxn batch vial notebook eln lab exp experiment sample run versuch probe"
	noteWords   = "note notes comment comments remark remarks description observations operator author status " +
		"notiz notizen kommentar bemerkung"
	dateWords = "date datetime timestamp datum"
)

// summaryWords label a row that sums up others.
const summaryWords = "total totals sum average avg mean median sd std stdev min max summe gesamt mittelwert moyenne somme"

func isAmong(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func (p profile) mentions(list string) bool {
	return slices.ContainsFunc(p.words, func(word string) bool { return isAmong(word, list) })
}

// isNamedAsAmount holds for "product mass" and "cost", but not for "catalyst mass".
func (p profile) isNamedAsAmount() bool {
	return p.mentions(amountWords) && p.consistsOf(amountWords+" "+productWords)
}

func (p profile) endsIn(list string) bool {
	return len(p.words) > 0 && isAmong(p.words[len(p.words)-1], list)
}

// consistsOf holds for "Run no." but not for "run time".
func (p profile) consistsOf(list string) bool {
	return len(p.words) > 0 && !slices.ContainsFunc(p.words, func(word string) bool { return !isAmong(word, list) })
}
