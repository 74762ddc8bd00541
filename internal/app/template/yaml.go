package template

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/lazy"
)

var (
	marker = lazy.Pattern(`lodeslot(\d+)x`)
	// ownEntry matches the start of a line that holds one key or one item, and nothing that opens another.
	ownEntry = lazy.Pattern(`^\s*(?:-|[^-\s?][^#]*:)\s+["']?$`)
)

// locateYAML has the parser say where each slot is, as a quote in YAML starts a string only at the start of a value.
func locateYAML(t *Template, masked string) error {
	var marked strings.Builder
	at := 0
	for i, s := range t.slots {
		fmt.Fprintf(&marked, "%slodeslot%dx", t.text[at:s.start], i)
		at, t.slots[i].context = s.end, inComment
	}
	for decoder := yaml.NewDecoder(strings.NewReader(marked.String() + t.text[at:])); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("it is not YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		t.locateIn(&document, masked, false)
	}
}

func (t *Template) locateIn(node *yaml.Node, masked string, inFlow bool) {
	for _, child := range node.Content {
		t.locateIn(child, masked, inFlow || node.Style&yaml.FlowStyle != 0)
	}
	var slots []*slot
	for _, match := range marker().FindAllStringSubmatch(node.Value, -1) {
		if i, err := strconv.Atoi(match[1]); err == nil && i < len(t.slots) {
			slots = append(slots, &t.slots[i])
		}
	}
	if slots == nil {
		return
	}
	around, first, last := marker().Split(node.Value, -1), slots[0], slots[len(slots)-1]
	lineStart, lineEnd := t.lineOf(*first)
	// The value's text is as it was written, unless it has escapes or spans lines.
	start, end := first.start-len(around[0]), last.end+len(around[len(around)-1])
	isOnLine := start >= lineStart && end <= lineEnd && t.text[start:first.start] == around[0] && t.text[last.end:end] == around[len(around)-1]
	isEntry := isOnLine && !inFlow && ownEntry().MatchString(masked[lineStart:start])
	for _, s := range slots {
		s.whole, s.optional = len(slots) == 1 && around[0]+around[1] == "", isEntry
		switch {
		case node.Style&yaml.DoubleQuotedStyle != 0:
			s.context = inDoubleQuotes
		case node.Style&yaml.SingleQuotedStyle != 0:
			s.context = inSingleQuotes
		case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
			s.context, s.optional = inBlock, true
		default:
			if s.context = bare; isOnLine && !s.whole {
				s.scalar = [2]int{start, end}
			}
		}
	}
}

func spellYAML(t *Template, s slot, v Value) (string, error) {
	switch text := v.String(); {
	case s.context == inDoubleQuotes, s.context == bare && s.whole:
		return spellJSON(t, s, v)
	case s.scalar[1] > 0: // See fillScalar.
		return text, nil
	case strings.ContainsFunc(text, isBreak):
		return "", fmt.Errorf("%w; put it in double quotes", errBreak)
	case s.context == inSingleQuotes:
		return strings.ReplaceAll(text, "'", "''"), nil
	case s.context == inBlock, word().MatchString(text):
		return text, nil
	default:
		return "", errPart
	}
}

// fillScalar returns the unquoted scalar of the first of some slots, such as {size}MB or runs/{name}, and how many
// of them it holds. It is quoted unless only numbers go into it.
func (t *Template) fillScalar(slots []slot, values map[string]Value) (text string, count int) {
	place := slots[0].scalar
	at, hasText := place[0], false
	for ; count < len(slots) && slots[count].scalar == place; count++ {
		s := slots[count]
		value := valueIn(s, values)
		text, at, hasText = text+t.text[at:s.start]+value.String(), s.end, hasText || !value.IsNumber()
	}
	text += t.text[at:place[1]]
	if hasText {
		text = Value{Value: lode.Text(text)}.literal()
	}
	return text, count
}
