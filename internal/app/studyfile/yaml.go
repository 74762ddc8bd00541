package studyfile

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode/internal/app/lazy"
)

var (
	libraryError = lazy.Pattern(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)$`)
	// fromParser matches the errors whose lines the library counts from 0. Its scanner's count from 1.
	fromParser    = lazy.Pattern(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
	unknownAnchor = lazy.Pattern(`^unknown anchor '(.*)' referenced`)
	// bareBraces captures a word that holds a placeholder, and steps over quoted text and comments.
	bareBraces = lazy.Pattern(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\B#.*|((?:[^\s,\[\]{}"']*\{[^{}:,"'\n]+\})+[^\s,\[\]{}"']*)`)
)

func parseYAML(text []byte) (*yaml.Node, *problem) {
	documents, err := decodeAll(text)
	switch {
	case err != nil:
		return nil, explainSyntax(text, err)
	case len(documents) == 0:
		return nil, problemAt(1, "the study file is empty; it needs an objective and parameters")
	case len(documents) > 1:
		return nil, problemAt(documents[1].Line, `a second document starts here, after "---"; a file holds one study`)
	case documents[0].Kind == yaml.ScalarNode && strayMarkup(documents[0].Value) != "": // It has swallowed what follows.
		return nil, problemAt(documents[0].Line, "%s", strayMarkup(documents[0].Value))
	}
	return documents[0], nil
}

// decodeAll returns the roots of the documents that are not empty.
func decodeAll(text []byte) (roots []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			roots = append(roots, root)
		}
	}
}

// explainSyntax finds the line in the library's message, and names the usual causes.
func explainSyntax(text []byte, err error) *problem {
	parts := libraryError().FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	cause := parts[2]
	if line == 0 || fromParser().MatchString(cause) {
		line++
	}
	if anchor := unknownAnchor().FindStringSubmatch(cause); anchor != nil {
		line = lineAt(text, max(0, bytes.Index(text, []byte("*"+anchor[1]))))
	}
	if unquoted := findBareBraces(text, line); unquoted != nil {
		return unquoted
	}
	lines := strings.Split(string(text), "\n")
	line = min(line, len(lines))
	for i := line; i <= min(line+1, len(lines)); i++ { // a tab may be blamed on the value before it
		if strings.HasPrefix(strings.TrimLeft(lines[i-1], " "), "\t") && (strings.Contains(cause, "tab") || strings.Contains(cause, "any token")) {
			return problemAt(i, "this line is indented with a tab; YAML needs spaces")
		}
	}
	for i, text := range lines[:min(line+1, len(lines))] {
		if stray := strayMarkup(text); stray != "" {
			return problemAt(i+1, "%s", stray)
		}
	}
	return problemAt(line, "not valid YAML, here or in the block that starts here: %s", cause)
}

// strayMarkup names what pasting from a page or from another language left in a line, if anything.
func strayMarkup(line string) string {
	switch line = strings.TrimLeft(line, " \t"); {
	case strings.HasPrefix(line, "```"):
		return "this line is a Markdown fence; remove it"
	case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/*"):
		return "a comment starts with #"
	case strings.HasPrefix(line, "\u00a0"), strings.Contains(line, ":\u00a0") && !strings.HasPrefix(line, "#"):
		return "this line has a non-breaking space where YAML needs a plain one"
	default:
		return ""
	}
}

// findBareBraces blames the first unquoted placeholder from a line on, if the text is valid without them.
func findBareBraces(text []byte, fromLine int) (found *problem) {
	repaired := bytes.Clone(text)
	line, counted := 1, 0
	for _, match := range bareBraces().FindAllSubmatchIndex(text, -1) {
		start, end := match[2], match[3]
		if start < 0 {
			continue
		}
		line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start
		copy(repaired[start:end], bytes.Repeat([]byte("x"), end-start))
		if found == nil && line >= fromLine {
			found = problemAt(line, "%s", quoteAdvice(string(text[start:end])))
		}
	}
	if found == nil {
		return nil
	}
	if _, err := decodeAll(repaired); err == nil {
		return found
	}
	return nil
}
