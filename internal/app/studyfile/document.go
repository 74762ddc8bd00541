package studyfile

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// largestFile is in bytes, and holds with aliases written out too.
	largestFile    = 1 << 20
	deepestNesting = 32
)

var standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge"}

// decode returns a file's text in UTF-8.
func decode(data []byte) ([]byte, *problem) {
	if len(data) > largestFile {
		return nil, problemAt(0, "the study file is larger than the limit of 1 MB")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, problemAt(0, "cannot read the study file as text: %v", err)
	}
	if at := bytes.IndexFunc(text, isNotText); at >= 0 {
		return nil, problemAt(lineAt(text, at), "this line is not plain text; save the file as UTF-8")
	}
	return text, nil
}

// readDocument returns the root of a text's one document.
func readDocument(text []byte) (field, *problem) {
	parse := parseYAML
	if json.Valid(text) {
		parse = parseJSON
	}
	root, malformed := parse(text)
	if malformed != nil {
		return field{}, malformed
	}
	room := largestFile
	if excess := measure(root, 0, &room); excess != nil {
		return field{}, excess
	}
	if malformed := resolve(root, nil); malformed != nil {
		return field{}, malformed
	}
	return field{node: root, line: root.Line}, nil
}

func isNotText(r rune) bool {
	return r == utf8.RuneError || r < ' ' && r != '\t' && r != '\n' && r != '\r'
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// measure takes the size of node, with its aliases written out, from room. Each
// step takes at least one byte, so the work is bounded whatever the aliases do.
func measure(node *yaml.Node, depth int, room *int) *problem {
	if depth > deepestNesting {
		return problemAt(node.Line, "this is nested more than %d deep, or an alias refers to itself", deepestNesting)
	}
	if node.Kind == yaml.AliasNode {
		excess := measure(node.Alias, depth, room)
		if excess != nil {
			excess.line = node.Line
		}
		return excess
	}
	if *room -= len(node.Value) + 1; *room < 0 {
		return problemAt(node.Line, "with its aliases written out, the study file is larger than the limit of 1 MB")
	}
	for _, child := range node.Content {
		if excess := measure(child, depth+1, room); excess != nil {
			return excess
		}
	}
	return nil
}

// resolve replaces the aliases and merge keys below a measured node, and refuses
// repeated keys. An anchor comes before its aliases, so each node is visited once.
func resolve(node *yaml.Node, path []string) *problem {
	if node.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, node.Tag) {
		return problemAt(node.Line, "YAML reads %s as a tag, which lode does not know; put text that starts with ! in quotes", node.Tag).under(path)
	}
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			target := *child.Alias
			target.Line = child.Line
			node.Content[i] = &target
			continue
		}
		childPath := path
		if node.Kind == yaml.SequenceNode {
			childPath = append(slices.Clip(path), strconv.Itoa(i))
		} else if i%2 == 1 {
			childPath = append(slices.Clip(path), node.Content[i-1].Value)
		}
		if malformed := resolve(child, childPath); malformed != nil {
			return malformed
		}
	}
	if node.Kind == yaml.MappingNode {
		return resolveKeys(node, path)
	}
	return nil
}

// resolveKeys puts merged entries where their "<<" stood. The mapping's own keys
// win over them, and so do those of an earlier source.
func resolveKeys(mapping *yaml.Node, path []string) *problem {
	lines := map[string]int{}
	for entry := range slices.Chunk(mapping.Content, 2) {
		key := entry[0]
		if key.Kind != yaml.ScalarNode {
			return problemAt(key.Line, "a key must be text; put anything with braces or brackets in quotes").under(path)
		}
		if first, repeated := lines[key.Value]; repeated {
			return problemAt(key.Line, "this key is already on line %d", first).under(append(slices.Clip(path), key.Value))
		}
		lines[key.Value] = key.Line
	}
	var content []*yaml.Node
	for entry := range slices.Chunk(mapping.Content, 2) {
		if entry[0].Tag != "!!merge" {
			content = append(content, entry...)
			continue
		}
		sources := entry[1:]
		if entry[1].Kind == yaml.SequenceNode {
			sources = entry[1].Content
		}
		for _, source := range sources {
			if source.Kind != yaml.MappingNode {
				return problemAt(entry[0].Line, "<< merges a mapping or a list of mappings").under(path)
			}
			for merged := range slices.Chunk(source.Content, 2) {
				if _, taken := lines[merged[0].Value]; !taken {
					lines[merged[0].Value] = merged[0].Line
					content = append(content, merged...)
				}
			}
		}
	}
	mapping.Content = content
	return nil
}
