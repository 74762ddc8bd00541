package studyfile

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

const (
	// lineWidth is the length past which a list of values takes a line for each.
	lineWidth = 100
	// longestKey is the most that YAML allows between the start of a key and its colon.
	longestKey = 1024
)

// FromDraft returns a commented study file with the given name, which loads as the
// draft's space, objectives and constraints. The draft's remarks become comments.
// An error means that the draft is past a limit of study files.
func FromDraft(name string, draft *table.Draft) ([]byte, error) {
	lines := []string{`# A lode study, drafted from a table. Check it, then give both to "lode suggest".`}
	for _, remark := range draft.Remarks {
		lines = append(lines, comment(remark))
	}
	lines = append(lines,
		"",
		"# The study's key in its database.",
		"name: "+spellText(name))
	if draft.Sheet != "" {
		lines = append(lines, "", "# The sheet of the workbook that holds the results.", "sheet: "+spellText(draft.Sheet))
	}
	lines = append(lines,
		"",
		`# The column to improve: "minimize: NAME", "maximize: NAME", or "match: {NAME: TARGET}".`,
		objectiveLines(append([]lode.Objective{draft.Objective}, draft.Further...)),
		"",
		"# The columns that you set, with what the table holds of each. Suggestions stay inside,",
		"# so widen a range or add a value to have more tried. A range may have a step:",
		"# {min: 20, max: 80, step: 5}.",
		"parameters:")
	for _, parameter := range draft.Space {
		lines = append(lines, parameterLines(parameter, draft.Descriptors[parameter.Name])...)
	}
	if len(draft.Constraints) > 0 {
		lines = append(lines, "", "# Suggestions keep to this. Rows that miss it by rounding still inform the model.", constraintLines(draft.Constraints))
	}
	candidates := []string{"", "# candidates: pool.csv   # suggest only the rows of this table"}
	if draft.Candidates != "" {
		candidates = []string{"", "# Only rows of this table are suggested. --append gives each that it chooses a lode_number.", "candidates: " + spellText(draft.Candidates), ""}
	}
	lines = append(append(lines, candidates...),
		"# learn_from: [old.csv]  # results of related tasks, to start from",
		"# budget: 50             # experiments in all, those in the table included",
		"# model: {noise: 0}      # for a result that is the same on every repeat",
		"")
	text := []byte(strings.Join(lines, "\n"))
	check := named("the drafted study")
	if draft.Descriptors != nil { // Those tables have been read, and lie where the study file will.
		check.standIns = PointsOf(draft.Space)
	}
	if draft.Candidates != "" {
		check.standIns = pointsAround(draft.Example, draft.Space)
	}
	if _, err := check.filledFrom(text); err != nil {
		return nil, err
	}
	return text, nil
}

// pointsAround returns a point, and then the same with each listed value in turn.
func pointsAround(example lode.Params, space lode.Space) []lode.Params {
	points := []lode.Params{example}
	for _, partial := range PointsOf(space) {
		point := maps.Clone(example)
		maps.Copy(point, partial)
		points = append(points, point)
	}
	return points
}

func objectiveLines(objectives []lode.Objective) string {
	var lines []string
	for _, maximize := range []bool{objectives[0].Maximize, !objectives[0].Maximize} {
		var names []string
		for _, objective := range objectives {
			if objective.Maximize == maximize {
				names = append(names, spellText(objective.Name))
			}
		}
		key := "minimize: "
		if maximize {
			key = "maximize: "
		}
		if len(names) == 1 {
			lines = append(lines, key+names[0])
		} else if len(names) > 1 {
			lines = append(lines, key+"["+strings.Join(names, ", ")+"]")
		}
	}
	return strings.Join(lines, "\n")
}

func constraintLines(constraints []string) string {
	lines := []string{"constraints:"}
	for _, constraint := range constraints {
		lines = append(lines, "  - "+spellText(constraint))
	}
	return strings.Join(lines, "\n")
}

// parameterLines leaves the values to the table of descriptors, if there is one.
func parameterLines(p lode.Parameter, descriptors string) []string {
	key := "  " + spellText(p.Name) + ":"
	if len(key) > longestKey {
		key = "  ? " + spellText(p.Name) + "\n  :"
	}
	if descriptors != "" {
		return []string{key + " {descriptors: " + spellText(descriptors) + "}"}
	}
	if p.Descriptors != nil {
		lines := []string{key, "    descriptors:"}
		for _, value := range p.Values {
			var numbers []string
			for _, number := range p.Descriptors[value.String()] {
				numbers = append(numbers, spellValue(lode.Number(number)))
			}
			lines = append(lines, "      "+spellText(value.String())+": ["+strings.Join(numbers, ", ")+"]")
		}
		return lines
	}
	when := ""
	if p.When != "" {
		when = "when: " + spellText(p.When)
	}
	inline := func(domain string) string { return key + " {" + strings.TrimSuffix(domain+", "+when, ", ") + "}" }
	if p.Values == nil {
		return []string{inline(spellRange(p))}
	}
	values := make([]string, len(p.Values))
	for i, value := range p.Values {
		if values[i] = spellValue(value); value.IsNumber() && isWhole(value) && hasFraction(p.Values) {
			values[i] = spec.SpellReal(value.Float())
		}
	}
	if line := inline("values: [" + strings.Join(values, ", ") + "]"); utf8.RuneCountInString(line) <= lineWidth {
		return []string{line}
	}
	lines := []string{key, "    values:"}
	for _, value := range values {
		lines = append(lines, "      - "+value)
	}
	if when != "" {
		lines = append(lines, "    "+when)
	}
	return lines
}

func spellRange(p lode.Parameter) string {
	text := "min: " + spellValue(lode.Number(p.Min)) + ", max: " + spellValue(lode.Number(p.Max))
	if p.Integer {
		text += ", type: int"
	} else if looksWhole(p) && p.Step == 0 {
		text += ", type: real"
	}
	if p.Log {
		text += ", log: true"
	}
	if p.Step != 0 {
		text += ", step: " + spellValue(lode.Number(p.Step))
	}
	return text
}

func spellValue(value lode.Value) string {
	const longestPlain = 12
	switch plain := value.String(); {
	case value == lode.Text(plain):
		return spellText(plain)
	case value.IsNumber() && len(plain) > longestPlain:
		return strconv.FormatFloat(value.Float(), 'g', -1, 64)
	default:
		return plain
	}
}

var plainText = lazy.Pattern(`^[\pL_]([\pL\d_ ()%./-]*[\pL\d_)%])?$`)

// spellText quotes whatever a YAML reader, of version 1.1 too, might take for something else.
func spellText(text string) string {
	words := []string{"true", "false", "null", "yes", "no", "on", "off"}
	if plainText().MatchString(text) && !slices.Contains(words, strings.ToLower(text)) {
		return text
	}
	// Go's escapes are all among those of YAML's double quotes.
	return strings.ReplaceAll(strconv.Quote(text), string(utf8.RuneError), `\ufffd`)
}

// comment keeps a text from ending its comment, as a line break would.
func comment(text string) string {
	return "# " + strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == utf8.RuneError {
			return ' '
		}
		return r
	}, text)
}
