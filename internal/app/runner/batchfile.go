package runner

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode"
)

// batchCode holds what cmd.exe acts on in an argument. No quoting helps, as a batch file parses its arguments again wherever it uses them.
const batchCode = "&|^%<>\"!\r\n"

// isBatchFile reports a program that Windows runs through cmd.exe. It drops the dots and spaces that end a name.
func isBatchFile(system, path string) bool {
	extension := strings.ToLower(filepath.Ext(strings.TrimRight(path, ". ")))
	return system == "windows" && (extension == ".bat" || extension == ".cmd")
}

func (c Command) checkBatchValues(space lode.Space) error {
	for _, p := range space {
		for _, value := range p.Values {
			if err := c.checkBatch(Attempt{Params: lode.Params{p.Name: value}}); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkBatch refuses an attempt that would put code into the arguments of a batch file. What the study file itself writes there is its author's.
func (c Command) checkBatch(attempt Attempt) error {
	values, args := placeholdersOf(attempt).values, strings.Join(c.Args, "\n")
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if at := strings.IndexAny(values[name], batchCode); at >= 0 && hasPlaceholder(args, name) {
			return fmt.Errorf("%s is a batch file, and cmd.exe would act on the %q in %s=%q; run the program itself, or put the value in a template",
				c.Args[0], values[name][at], name, values[name])
		}
	}
	return nil
}
