package studyfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/spell"
)

// field is a place in a document whose aliases and merge keys have been resolved.
type field struct {
	node *yaml.Node
	path []string
	// line is that of the key, where there is one.
	line int
}

// keys says how to read each key that a mapping may have.
type keys map[string]func(field) error

// into makes an entry of keys that stores what read returns. A key with no value counts as left out.
func into[T any](target *T, read func(field) (T, error)) func(field) error {
	return func(f field) (err error) {
		if !f.isNull() {
			*target, err = read(f)
		}
		return err
	}
}

// readLater is the entry of a key whose meaning depends on others.
func readLater(field) error { return nil }

func optional[T any](read func(field) (T, error)) func(field) (*T, error) {
	return func(f field) (*T, error) {
		value, err := read(f)
		return &value, err
	}
}

func listOf[T any](read func(field) (T, error)) func(field) ([]T, error) {
	return func(f field) (list []T, err error) {
		if f.node.Kind != yaml.SequenceNode {
			return nil, f.expected("a list")
		}
		for _, item := range f.children() {
			value, err := read(item)
			if err != nil {
				return nil, err
			}
			list = append(list, value)
		}
		return list, nil
	}
}

func mappingOf[M ~map[string]T, T any](read func(field) (T, error)) func(field) (M, error) {
	return func(f field) (mapping M, err error) {
		if f.node.Kind != yaml.MappingNode {
			return nil, f.expected(`a mapping of "name: value" entries`)
		}
		mapping = M{}
		for _, entry := range f.children() {
			if mapping[entry.key()], err = read(entry); err != nil {
				return nil, err
			}
		}
		return mapping, nil
	}
}

func (f field) readKeys(known keys) error {
	if f.node.Kind != yaml.MappingNode {
		return f.expected(`a mapping of "key: value" entries`)
	}
	for _, entry := range f.children() {
		read, ok := known[entry.key()]
		if !ok {
			return entry.unknownKey(slices.Sorted(maps.Keys(known)))
		}
		if err := read(entry); err != nil {
			return err
		}
	}
	return nil
}

func (f field) unknownKey(known []string) error {
	key := f.key()
	if _, isNumber := parseNumber(key); isNumber && f.isNull() {
		return f.errorf("unknown key; a comma ends a value, so write numbers with a decimal point and no commas")
	}
	if before, after, found := strings.Cut(key, ":"); found && slices.Contains(known, before) {
		return f.errorf("unknown key; put a space after the colon: %q", before+": "+after)
	}
	hint := spell.Hint(key, known)
	if nearest, _ := spell.Nearest(key, known); hint == "" && nearest != "" {
		hint = fmt.Sprintf("; the nearest known key is %q", nearest)
	}
	return f.errorf("unknown key%s", hint)
}

// children returns a mapping's values or a list's items, in the file's order.
func (f field) children() (children []field) {
	add := func(node *yaml.Node, key string, line int) {
		children = append(children, field{node: node, path: append(slices.Clip(f.path), key), line: line})
	}
	for i, node := range f.node.Content {
		if f.node.Kind == yaml.SequenceNode {
			add(node, strconv.Itoa(i), node.Line)
		} else if i%2 == 1 {
			add(node, f.node.Content[i-1].Value, f.node.Content[i-1].Line)
		}
	}
	return children
}

// items returns a list's items, and otherwise the field as a list of one, or of none if it has no value.
func (f field) items() []field {
	if f.node.Kind == yaml.SequenceNode || f.isNull() {
		return f.children()
	}
	return []field{f}
}

func (f field) child(key string) (field, bool) {
	for _, child := range f.children() {
		if child.key() == key {
			return child, true
		}
	}
	return field{}, false
}

// given is like child, but a key with no value counts as left out.
func (f field) given(key string) (field, bool) {
	child, found := f.child(key)
	return child, found && !child.isNull()
}

func (f field) has(key string) bool {
	_, given := f.given(key)
	return given
}

func (f field) key() string { return f.path[len(f.path)-1] }

// lineOf returns the line of a path below f or, if the file lacks it, of its nearest ancestor.
func (f field) lineOf(path []string) int {
	if len(path) > 0 {
		if child, found := f.child(path[0]); found {
			return child.lineOf(path[1:])
		}
		// A list of names is also entered by name.
		if i := slices.IndexFunc(f.node.Content, func(item *yaml.Node) bool { return item.Value == path[0] }); i >= 0 && f.node.Kind == yaml.SequenceNode {
			return f.node.Content[i].Line
		}
	}
	return f.line
}

func (f field) errorf(format string, args ...any) error {
	return &lode.InputError{Path: f.path, Reason: fmt.Sprintf(format, args...)}
}

func (f field) expected(wanted string) error {
	found := fmt.Sprintf("%.60q", f.node.Value)
	switch {
	case f.node.Kind == yaml.MappingNode:
		found = "a mapping"
	case f.node.Kind == yaml.SequenceNode:
		found = "a list"
	case f.isNull():
		found = "no value"
	}
	return f.errorf("expected %s, but found %s", wanted, found)
}
