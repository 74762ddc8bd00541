package studyfile

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed template.yaml
var template string

// Template returns a commented study file with the given name, which loads as it is.
func Template(name string) []byte {
	// Go's escapes are all among those of YAML's double quotes.
	return []byte(strings.Replace(template, "STUDY_NAME", fmt.Sprintf("%q", name), 1))
}
