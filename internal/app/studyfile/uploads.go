package studyfile

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/table"
)

// ParseUploaded is like [Parse], but takes the tables that the text names from uploads, by those names, where it has them.
func ParseUploaded(name, source string, uploads map[string][]byte, tried []lode.Params) (Study, error) {
	return Study{Path: name, Name: name, uploads: uploads, standIns: append([]lode.Params{}, tried...)}.filledFrom([]byte(source))
}

// canRead reports whether a table that the study names is within reach.
func (s *Study) canRead(name string) bool {
	_, uploaded := s.uploads[name]
	return uploaded || s.standIns == nil
}

// table returns one that is within reach.
func (s *Study) table(name string) (table.File, error) {
	if s.standIns != nil {
		return table.File{Name: name, Data: s.uploads[name]}, nil
	}
	return table.Load(s.resolved(name))
}

// Glance is what the text of a study file shows with no check.
type Glance struct {
	// Name is the study's key in its database, and Source the text in UTF-8.
	Name, Source string
	// Keys are those at the top that have a value.
	Keys []string
	// Tables names the candidates, the descriptors and the earlier studies that are in other files.
	Tables []string
}

// GlanceAt reads as much as it can of the contents of a file at path. A text that is no mapping has no Keys.
func GlanceAt(path string, data []byte) Glance {
	glance := Glance{Name: named(path).Name}
	root, text, err := rootOf(data)
	if err != nil {
		return glance
	}
	glance.Source = string(text)
	var tables []field
	for _, entry := range slices.DeleteFunc(root.children(), field.isNull) {
		switch glance.Keys = append(glance.Keys, entry.key()); entry.key() {
		case "name":
			glance.Name = entry.node.Value
		case "candidates", "learn_from":
			tables = append(tables, entry.items()...)
		case "parameters":
			for _, parameter := range entry.children() {
				if descriptors, given := parameter.given("descriptors"); given {
					tables = append(tables, descriptors)
				}
			}
		}
	}
	for _, f := range tables {
		if name, err := f.name(); err == nil && !slices.Contains(glance.Tables, name) {
			glance.Tables = append(glance.Tables, name)
		}
	}
	return glance
}

// GlanceAtFile is [GlanceAt] for a file on the disk.
func GlanceAtFile(path string) Glance {
	data, _ := readStart(path, largestFile+1) // One that cannot be read shows nothing.
	return GlanceAt(path, data)
}

// IsStudy tells a study file, even a faulty one, from the other YAML that a folder may hold.
func (g Glance) IsStudy() bool {
	aims := []string{"minimize", "maximize", "match", "explore"}
	return slices.Contains(g.Keys, "parameters") && slices.ContainsFunc(aims, func(key string) bool { return slices.Contains(g.Keys, key) })
}

// rootOf returns the mapping at the top of a file, and the file's text.
func rootOf(data []byte) (field, []byte, error) {
	text, malformed := decode(data)
	if malformed != nil {
		return field{}, nil, malformed
	}
	root, malformed := readDocument(text)
	if malformed != nil {
		return field{}, nil, malformed
	}
	if root.node.Kind != yaml.MappingNode {
		return field{}, nil, root.expected(`a mapping of "key: value" entries`)
	}
	return root, text, nil
}
