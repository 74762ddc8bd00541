package studyfile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/lode/lode"
)

// OneLine is a study as the flags of `lode run` give it.
type OneLine struct {
	Objectives []lode.Objective
	// Parameters are NAME=LOW..HIGH, which may end in :log or :STEP, or NAME=A,B,C. Baseline is NAME=VALUE.
	Parameters, Baseline []string
	Constraints, Command []string
	Budget, Confirm      int
	Seed                 *int64
}

// flagOf holds the flag that stands for a key, where their names differ.
var flagOf = map[string]string{"parameters": "--param", "constraints": "--constraint", "command": "COMMAND"}

// Compose returns the study that a file at path would hold, with its text in Source. It touches no file.
func (o OneLine) Compose(path string) (Study, error) {
	lines := []string{`# A lode study, written by "lode run". Edit it, and give it to "lode run" to go on.`, objectiveLines(o.Objectives), "parameters:"}
	if err := cmp.Or(checkDistinct("--param", o.Parameters), checkDistinct("--baseline", o.Baseline)); err != nil {
		return Study{}, err
	}
	for _, text := range o.Parameters {
		parameter, err := parseParameter(text)
		if err != nil {
			return Study{}, err
		}
		lines = append(lines, parameterLines(parameter, "")...)
	}
	if len(o.Constraints) > 0 {
		lines = append(lines, constraintLines(o.Constraints))
	}
	if len(o.Baseline) > 0 {
		lines = append(lines, "baseline:")
	}
	for _, text := range o.Baseline {
		name, value, found := strings.Cut(text, "=")
		if !found {
			return Study{}, refuse(fmt.Sprintf("expected NAME=VALUE, not %q", text), "--baseline")
		}
		lines = append(lines, "  "+spellText(name)+": "+spellValue(parseValue(value)))
	}
	if o.Confirm > 0 {
		lines = append(lines, fmt.Sprint("confirm: ", o.Confirm))
	}
	args := make([]string, len(o.Command))
	for i, arg := range o.Command {
		args[i] = spellText(arg)
	}
	lines = append(lines, "command: ["+strings.Join(args, ", ")+"]", fmt.Sprint("budget: ", o.Budget))
	if o.Seed != nil {
		lines = append(lines, fmt.Sprint("seed: ", *o.Seed))
	}
	study, err := parse(path, []byte(strings.Join(lines, "\n")+"\n"))
	if input, ok := errors.AsType[*lode.InputError](err); ok && len(input.Path) > 0 {
		flag := cmp.Or(flagOf[input.Path[0]], "--"+input.Path[0])
		if len(input.Path) > 1 && (flag == "--param" || flag == "--baseline") {
			flag += " " + input.Path[1]
		}
		err = refuse(input.Reason, flag)
	}
	return study, err
}

// checkDistinct refuses a name that stands before the = in two of a flag's values.
func checkDistinct(flag string, texts []string) error {
	seen := map[string]bool{}
	for _, text := range texts {
		name, _, _ := strings.Cut(text, "=")
		if seen[name] {
			return refuse("this name is given twice", flag+" "+name)
		}
		seen[name] = true
	}
	return nil
}

func parseParameter(text string) (lode.Parameter, error) {
	name, domain, found := strings.Cut(text, "=")
	p := lode.Parameter{Name: name}
	mistake := refuse(fmt.Sprintf("expected NAME=LOW..HIGH, which may end in :log or :STEP, or NAME=A,B,C, not %q", text), "--param")
	if !found || name == "" || domain == "" {
		return p, mistake
	}
	low, rest, dotted := strings.Cut(domain, "..")
	if _, startsWithNumber := parseNumber(low); !dotted || !startsWithNumber {
		if !strings.Contains(domain, ",") && !parseValue(domain).IsNumber() && strings.Trim(domain, "0123456789.:-") == "" {
			return p, mistake // 1-9 and 1:9 are ranges elsewhere
		}
		for item := range strings.SplitSeq(domain, ",") {
			p.Values = append(p.Values, parseValue(item))
		}
		return p, nil
	}
	high, option, hasOption := strings.Cut(rest, ":")
	var isRange, hasStep bool
	p.Min, _ = parseNumber(low)
	p.Max, isRange = parseNumber(high)
	p.Step, hasStep = parseNumber(option)
	if p.Log = option == "log"; !hasStep {
		p.Step = 0
	}
	if !isRange || hasOption && !p.Log && p.Step <= 0 {
		return p, mistake
	}
	p.Integer = !strings.ContainsAny(low+high, ".eE") && !hasStep
	return p, nil
}

// parseValue reads a value as a study file reads one with no quotes.
func parseValue(text string) lode.Value {
	// Past 2^53 the command would be given other digits than were typed.
	if number, ok := parseNumber(text); ok && max(number, -number) < 1<<53 {
		return lode.Number(number)
	}
	if text == "true" || text == "false" {
		return lode.Bool(text == "true")
	}
	return lode.Text(text)
}
