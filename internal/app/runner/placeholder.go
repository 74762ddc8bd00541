package runner

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/spell"
)

// The variables that every command gets.
const (
	trialVariable  = "LODE_TRIAL"
	slotVariable   = "LODE_SLOT"
	paramsVariable = "LODE_PARAMS"
)

var (
	// braced matches {text} with what changes its meaning: a shell's "$", or a second pair of braces.
	braced = lazy.Pattern(`\{\{[^{}]+\}\}|\$?\{[^{}]+\}`)
	// nameLike matches what could be a mistyped name, unlike {a,b}, {.Field}, {x*2} or {3}.
	nameLike = lazy.Pattern(`^[\pL_][\pL\pN_ ()%/.-]*$`)
)

// placeholders holds the text that each name in braces stands for in one attempt.
type placeholders struct {
	values map[string]string
	names  []string
	// pairs lists each {{name}} and {name}, followed by what it becomes.
	pairs []string
}

// placeholdersOf gives an empty value to those of the parameters that the attempt lacks.
func placeholdersOf(attempt Attempt, parameters ...string) placeholders {
	p := placeholders{values: map[string]string{"trial": strconv.Itoa(attempt.Trial), "slot": strconv.Itoa(attempt.Slot)}}
	for _, name := range parameters {
		p.values[name] = ""
	}
	for name, value := range attempt.Params {
		p.values[name] = value.String()
	}
	maps.Copy(p.values, attempt.Files)
	p.names = slices.Sorted(maps.Keys(p.values))
	for _, name := range p.names {
		p.pairs = append(p.pairs, "{{"+name+"}}", "{"+name+"}", "{"+name+"}", p.values[name])
	}
	return p
}

// replacer fills in any of texts in one pass, so that braces in a value stay as they are.
func (p placeholders) replacer(texts []string) *strings.Replacer {
	pairs := slices.Clone(p.pairs)
	for _, text := range texts {
		for _, match := range braced().FindAllString(text, -1) {
			if strings.HasPrefix(match, "{{") && p.meant(strings.Trim(match, "{}")) != "" {
				pairs = append(pairs, match, match[1:len(match)-1])
			}
		}
	}
	return strings.NewReplacer(pairs...)
}

// mistake says what is wrong with an argument or a variable's value, if anything is.
func (p placeholders) mistake(text string) string {
	if strings.ContainsRune(text, 0) {
		return "a program cannot be given a NUL character"
	}
	for _, match := range braced().FindAllString(text, -1) {
		if strings.HasPrefix(match, "$") || strings.HasPrefix(match, "{{") {
			continue
		}
		if name := p.meant(strings.Trim(match, "{}")); name != "" {
			return fmt.Sprintf("%s is not a placeholder; did you mean {%s}? To pass it on as it is, write {%s}", match, name, match)
		}
	}
	return ""
}

// meant returns the name that word is a near miss of, or "". The bar is high, because
// braces also belong to awk, Python and the shell: {y} is no slip for {x}, nor {time} for {size}.
func (p placeholders) meant(word string) string {
	if _, exact := p.values[word]; exact {
		return ""
	}
	word = strings.TrimSpace(word)
	name, edits := spell.Nearest(word, p.names)
	if edits == 0 {
		return name
	}
	typed, known := []rune(strings.ToLower(word)), []rune(strings.ToLower(name))
	slices.Sort(typed)
	slices.Sort(known)
	shortest, swapped := min(len(typed), len(known)), slices.Equal(typed, known)
	if nameLike().MatchString(word) && (edits == 1 && shortest >= 2 || edits == 2 && (swapped || shortest >= 7)) {
		return name
	}
	return ""
}

// expand returns the attempt's arguments, and Env as sorted NAME=value pairs.
func (c Command) expand(attempt Attempt) (args, env []string) {
	replacer := placeholdersOf(attempt, c.Parameters...).replacer(c.texts())
	for _, arg := range c.Args {
		if c.namesInactive(arg, attempt) {
			continue
		}
		// Only placeholders can vanish, and an argument that does is a switch left off.
		if filled := replacer.Replace(arg); filled != "" || arg == "" {
			args = append(args, filled)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		if !c.namesInactive(c.Env[name], attempt) {
			env = append(env, name+"="+replacer.Replace(c.Env[name]))
		}
	}
	return args, env
}

func (c Command) namesInactive(text string, attempt Attempt) bool {
	return slices.ContainsFunc(c.Parameters, func(name string) bool {
		_, active := attempt.Params[name]
		return !active && hasPlaceholder(text, name)
	})
}

func hasPlaceholder(text, name string) bool {
	return strings.Contains(strings.ReplaceAll(text, "{{"+name+"}}", ""), "{"+name+"}")
}

// texts returns everything that may hold a placeholder.
func (c Command) texts() []string {
	return slices.AppendSeq(slices.Clone(c.Args), maps.Values(c.Env))
}

// variables returns the NAME=value pairs that every command gets.
func (c Command) variables(a Attempt) []string {
	params, _ := json.Marshal(a.Params) // only a non-finite number could fail, and no space has one
	return []string{
		trialVariable + "=" + strconv.Itoa(a.Trial),
		slotVariable + "=" + strconv.Itoa(a.Slot),
		paramsVariable + "=" + string(c.Reals.InPoint(params)),
	}
}
