// Package template fills the placeholders of a configuration file, so that each value stays one value in that file's format.
package template

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// Template is a parsed file. It may be filled concurrently.
type Template struct {
	// Name is that of a filled copy: train.yaml for train.yaml.in.
	Name string

	text   string
	format format
	slots  []slot
}

// slot is one placeholder.
type slot struct {
	name string
	// start and end are its place in the text, and line counts from 1.
	start, end, line int
	context          context
	// whole is set if nothing else belongs to the same value.
	whole bool
	// optional is set if its line may be left out.
	optional bool
	// scalar, in YAML, is the place of the unquoted text that it is a part of.
	scalar [2]int
}

// context is what surrounds a slot.
type context uint8

const (
	bare context = iota
	inDoubleQuotes
	inSingleQuotes
	inBlock
	inComment
)

// format is one kind of file.
type format struct {
	// locate sets what surrounds each slot, from a text in which each is replaced by letters of the same length.
	locate func(t *Template, masked string) error
	// spell returns a value as it is to be written in a slot.
	spell func(t *Template, s slot, v Value) (string, error)
	// hasNull is set if an inactive parameter, whose line must stay, can be written as null.
	hasNull bool
	// omitsNull is set if null can be said only by leaving the line out.
	omitsNull bool
}

// Value is what fills a slot.
type Value struct {
	lode.Value
	// Real has a whole number written as 1.0, in formats that tell it from 1.
	Real bool
}

// CopyName returns the name of a template's filled copies.
func CopyName(path string) string {
	name := filepath.Base(path)
	if extension := filepath.Ext(name); extension != name && slices.Contains([]string{".in", ".tmpl", ".tpl", ".template"}, strings.ToLower(extension)) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Parse reads a template whose placeholders have the given names. Its path says which format it has.
func Parse(path, text string, names []string) (*Template, error) {
	if strings.ContainsRune(text, 0) {
		return nil, errors.New("it is not text in UTF-8; save it as that")
	}
	t := &Template{Name: CopyName(path)}
	t.format = formatOf(t.Name)
	t.scan(text, names)
	masked := []byte(t.text)
	for _, s := range t.slots {
		copy(masked[s.start:], strings.Repeat("x", s.end-s.start))
	}
	return t, t.format.locate(t, string(masked))
}

// scan finds each {name}. It turns {{name}} into that text, and passes over ${name}, which is Hydra's or the shell's.
func (t *Template) scan(text string, names []string) {
	var kept strings.Builder
	for line := 1; ; {
		before, rest, found := strings.Cut(text, "{")
		kept.WriteString(before)
		if line += strings.Count(before, "\n"); !found {
			t.text = kept.String()
			return
		}
		written := "{"
		for _, name := range names {
			if after, escaped := strings.CutPrefix(rest, "{"+name+"}}"); escaped {
				written, rest = "{"+name+"}", after
				break
			}
			if after, named := strings.CutPrefix(rest, name+"}"); named && !strings.HasSuffix(before, "$") {
				written, rest = "{"+name+"}", after
				t.slots = append(t.slots, slot{name: name, start: kept.Len(), end: kept.Len() + len(written), line: line, optional: true})
				break
			}
		}
		kept.WriteString(written)
		text = rest
	}
}

// Has reports whether the template has a placeholder.
func (t *Template) Has(name string) bool {
	return slices.ContainsFunc(t.slots, func(s slot) bool { return s.name == name })
}

// Check says why a placeholder cannot take a value, if it cannot.
func (t *Template) Check(name string, value Value) error {
	for _, s := range t.slots {
		if s.name == name && !t.omits(s, value) {
			if _, err := t.spell(s, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Template) omits(s slot, value Value) bool {
	return t.format.omitsNull && s.context == bare && s.optional && value.Value == null
}

func (t *Template) spell(s slot, value Value) (string, error) {
	if s.context == inComment {
		return strings.Join(strings.FieldsFunc(value.String(), isBreak), " "), nil
	}
	text, err := t.format.spell(t, s, value)
	if err != nil {
		return "", fmt.Errorf("line %d: %s=%q would not stay one value: %w", s.line, s.name, value.String(), err)
	}
	return text, nil
}

// Fill returns the text with the values. A name that has none is inactive: its line is left out or, where that cannot be, it is null.
func (t *Template) Fill(values map[string]Value) (string, error) {
	var filled strings.Builder
	at := 0
	for rest := t.slots; len(rest) > 0; {
		count := 1
		for count < len(rest) && rest[count].line == rest[0].line {
			count++
		}
		slots := rest[:count]
		start, end := t.lineOf(slots[0])
		line, err := t.fillLine(start, end, slots, values)
		if err != nil {
			return "", err
		}
		filled.WriteString(t.text[at:start] + line)
		at, rest = end, rest[count:]
	}
	return filled.String() + t.text[at:], nil
}

// lineOf returns the place of a slot's line, with its ending but with no byte-order mark.
func (t *Template) lineOf(s slot) (start, end int) {
	if start = strings.LastIndexByte(t.text[:s.start], '\n') + 1; start == 0 && strings.HasPrefix(t.text, byteOrderMark) {
		start = len(byteOrderMark)
	}
	if end = strings.IndexByte(t.text[s.end:], '\n'); end < 0 {
		return start, len(t.text)
	}
	return start, s.end + end + 1
}

func (t *Template) fillLine(at, end int, slots []slot, values map[string]Value) (string, error) {
	if omitted, err := t.isOmitted(slots, values); omitted || err != nil {
		return "", err
	}
	var line strings.Builder
	for i := 0; i < len(slots); i++ {
		s := slots[i]
		text, err := t.spell(s, valueIn(s, values))
		if s.scalar[1] > 0 {
			var count int
			text, count = t.fillScalar(slots[i:], values)
			s.start, s.end, i = s.scalar[0], s.scalar[1], i+count-1
		} else if err != nil {
			return "", err
		}
		line.WriteString(t.text[at:s.start] + text)
		at = s.end
	}
	return line.String() + t.text[at:end], nil
}

// valueIn gives an inactive parameter null as a whole value, and nothing as a part of one.
func valueIn(s slot, values map[string]Value) Value {
	if value, active := values[s.name]; active {
		return value
	} else if s.whole && s.context == bare {
		return Value{Value: null}
	}
	return Value{Value: lode.Text("")}
}

// isOmitted reports whether a line is left out. It refuses to lose another setting with it.
func (t *Template) isOmitted(slots []slot, values map[string]Value) (bool, error) {
	var gone, stays *slot
	for i, s := range slots {
		switch value, active := values[s.name]; {
		case s.context == inComment:
		case !active || t.omits(s, value):
			gone = &slots[i]
		default:
			stays = &slots[i]
		}
	}
	switch {
	case gone == nil:
		return false, nil
	case stays == nil && gone.optional:
		return true, nil
	case t.format.hasNull:
		return false, nil
	default:
		return false, fmt.Errorf("line %d: it is left out where %s has no value, and holds more than that; give {%[2]s} a line of its own", gone.line, gone.name)
	}
}
