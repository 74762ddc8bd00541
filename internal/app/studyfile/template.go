package studyfile

import (
	_ "embed"
	"strings"
)

//go:embed template.yaml
var template string

// Template returns a commented study file with the given name, which loads as it is.
func Template(name string) []byte {
	return []byte(strings.Replace(template, "STUDY_NAME", spellText(name), 1))
}
