package template

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
	"github.com/lode/lode/internal/spec"
)

const byteOrderMark = "\uFEFF"

var (
	null = func() (v lode.Value) { _ = v.UnmarshalJSON([]byte("null")); return v }()

	errBreak = errors.New("it holds a line break")
	errPart  = errors.New("it is only a part of one; put the whole in double quotes")

	// word matches what no format takes for punctuation.
	word = lazy.Pattern(`^[\w.+-]*$`)
	// iniComment matches where some reader of INI starts a comment.
	iniComment = lazy.Pattern(`#|(?:^|\s);`)
)

func formatOf(name string) format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json":
		return format{locate: locateJSON, spell: spellJSON, hasNull: true}
	case ".yaml", ".yml":
		return format{locate: locateYAML, spell: spellYAML, hasNull: true}
	case ".toml":
		return format{locate: locateTOML, spell: spellTOML, omitsNull: true}
	case ".ini", ".cfg", ".conf", ".cnf", ".properties":
		return format{locate: locateINI, spell: spellINI}
	case ".xml":
		return plain(html.EscapeString)
	default:
		return plain(func(text string) string { return text })
	}
}

// plain is a format in which a value is written alike wherever it stands.
func plain(escape func(string) string) format {
	return format{
		locate: func(*Template, string) error { return nil },
		spell:  func(_ *Template, _ slot, v Value) (string, error) { return escape(v.String()), nil },
	}
}

// isBreak reports what some reader takes for the end of a line, or refuses.
func isBreak(r rune) bool { return unicode.IsControl(r) && r != '\t' || r == '\u2028' || r == '\u2029' }

func (v Value) isText() bool { return v.Value == lode.Text(v.String()) }

// literal returns the value in JSON, which YAML reads too, and TOML but for null and mappings.
func (v Value) literal() string {
	switch {
	case v.isText():
		return `"` + escaped(v.String()) + `"`
	case v.Real && v.IsNumber():
		return spec.SpellReal(v.Float())
	default:
		return v.String()
	}
}

// escaped returns text as it is written between double quotes, in the escapes that JSON, YAML and TOML share.
func escaped(text string) string {
	var written strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			written.WriteString(`\` + string(r))
		case isBreak(r) || r == '\t' || r == 0xfeff || r == 0xfffe || r == 0xffff:
			fmt.Fprintf(&written, `\u%04x`, r)
		default:
			written.WriteRune(r)
		}
	}
	return written.String()
}

// region is a kind of string or comment.
type region struct {
	open, close string
	context     context
	escapes     bool
}

// lex sets each slot's context. One that is bare is whole if it has punctuation or space on both sides.
func (t *Template) lex(masked string, regions ...region) {
	const punctuation = " \t\r\n,:=[]{}#"
	var in *region
	at := 0
	for i := range t.slots {
		s := &t.slots[i]
		for at < s.start {
			length := 1
			switch {
			case in == nil:
				for r := range regions {
					if in == nil && strings.HasPrefix(masked[at:], regions[r].open) {
						in, length = &regions[r], len(regions[r].open)
					}
				}
			case in.escapes && masked[at] == '\\':
				length = 2
			case strings.HasPrefix(masked[at:], in.close):
				in, length = nil, len(in.close)
			}
			at += length
		}
		if in != nil {
			s.context = in.context
			continue
		}
		s.whole = (s.start == 0 || strings.Contains(punctuation, masked[s.start-1:s.start])) && (s.end == len(masked) || strings.Contains(punctuation, masked[s.end:s.end+1]))
	}
}

func locateJSON(t *Template, masked string) error {
	t.lex(masked, region{`"`, `"`, inDoubleQuotes, true}, region{"//", "\n", inComment, false})
	for i := range t.slots {
		t.slots[i].optional = false // The commas would not add up.
	}
	return nil
}

func spellJSON(_ *Template, s slot, v Value) (string, error) {
	switch {
	case s.context == inDoubleQuotes:
		return escaped(v.String()), nil
	case s.whole:
		return v.literal(), nil
	case v.IsNumber(): // as in 1e-{digits}
		return v.String(), nil
	default:
		return "", errPart
	}
}

func locateTOML(t *Template, masked string) error {
	t.lex(masked, region{`"""`, `"""`, inDoubleQuotes, true}, region{`'''`, `'''`, inSingleQuotes, false},
		region{`"`, `"`, inDoubleQuotes, true}, region{`'`, `'`, inSingleQuotes, false}, region{"#", "\n", inComment, false})
	for i, s := range t.slots { // A line with brackets of its own is a header, or holds a list or a table.
		start, _ := t.lineOf(s)
		t.slots[i].optional = s.context != bare || !strings.ContainsAny(masked[start:s.start], "[{,")
	}
	return nil
}

func spellTOML(t *Template, s slot, v Value) (string, error) {
	switch {
	case s.context == inSingleQuotes && (strings.Contains(v.String(), "'") || strings.ContainsFunc(v.String(), isBreak)):
		return "", errors.New("single quotes cannot hold it; use double ones")
	case s.context == inSingleQuotes:
		return v.String(), nil
	case s.whole && !v.isText():
		return inlineTOML(json.RawMessage(v.literal()))
	default:
		return spellJSON(t, s, v)
	}
}

// inlineTOML respells compact JSON, which differs only in the sign after a key.
func inlineTOML(text json.RawMessage) (string, error) {
	var written strings.Builder
	for rest := string(text); rest != ""; {
		decoder := json.NewDecoder(strings.NewReader(rest))
		var quoted string
		switch {
		case strings.HasPrefix(rest, "null"):
			return "", errors.New("TOML has no null")
		case rest[0] == '"' && decoder.Decode(&quoted) == nil:
			written.WriteString(`"` + escaped(quoted) + `"`)
			rest = rest[decoder.InputOffset():]
		default:
			written.WriteString(strings.Replace(rest[:1], ":", " = ", 1))
			rest = rest[1:]
		}
	}
	return written.String(), nil
}

// locateINI goes line by line, as an apostrophe in a value need not be closed.
func locateINI(t *Template, masked string) error {
	for i, s := range t.slots {
		start, _ := t.lineOf(s)
		before := strings.TrimSpace(masked[start:s.start])
		switch {
		case strings.HasPrefix(before, "#") || strings.HasPrefix(before, ";"):
			t.slots[i].context = inComment
		case strings.Count(before, `"`)%2 == 1:
			t.slots[i].context = inDoubleQuotes
		case strings.Count(before, "'")%2 == 1:
			t.slots[i].context = inSingleQuotes
		}
	}
	return nil
}

// spellINI refuses what it would have to escape, since no two readers agree on how.
func spellINI(_ *Template, s slot, v Value) (string, error) {
	switch text := v.String(); {
	case strings.ContainsFunc(text, isBreak):
		return "", errBreak
	case strings.HasSuffix(text, `\`):
		return "", errors.New("it ends in a backslash")
	case s.context == inDoubleQuotes && strings.Contains(text, `"`), s.context == inSingleQuotes && strings.Contains(text, "'"):
		return "", errors.New("it holds the quote that is around it")
	case s.context == bare && iniComment().MatchString(text):
		return "", errors.New("a comment would start in it; put the placeholder in quotes")
	default:
		return text, nil
	}
}
