//go:build compat

package compat

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// flagLine matches a flag in a command's help: its short name, its long name, and its value's name if it takes one.
var flagLine = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S)?`)

func commandsAndFlags(t *testing.T, v version) facts {
	found := facts{}
	for line := range strings.Lines(string(run(t, ".", v.binary, "__complete", ""))) {
		command, _, described := strings.Cut(line, "\t")
		if !described {
			continue
		}
		found.add("lode %s", command)
		for _, flag := range flagLine.FindAllStringSubmatch(string(run(t, ".", v.binary, command, "--help")), -1) {
			found.add("lode %s %s takes a value: %t", command, flag[2], flag[3] != "")
			if flag[1] != "" {
				found.add("lode %s %s is %s", command, flag[1], flag[2])
			}
		}
	}
	return found
}

// script returns the command lines in a file of testdata. No argument holds a space.
func script(t *testing.T, name string) (lines [][]string) {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	for line := range strings.Lines(string(text)) {
		if args := strings.Fields(line); len(args) > 0 && args[0] == "lode" {
			lines = append(lines, args[1:])
		}
	}
	return lines
}

// outputs runs studies that between them have every key. It lists each command's exit status, the fields of its JSON
// with their types, and the columns of its CSV. The values may change, as the model does.
func outputs(t *testing.T, v version) facts {
	found, folder := facts{}, workspace(t)
	for _, args := range script(t, "outputs.txt") {
		line := "lode " + strings.Join(args, " ")
		stdout, stderr, status := attempt(t, folder, v.binary, args...)
		found.add("%s: exit status %d", line, status)
		switch header, _, _ := strings.Cut(string(stdout), "\n"); {
		case status != 0:
			t.Logf("%s: %s", line, stderr)
		case strings.Contains(line, "--json"):
			found.addFields(t, line, stdout)
		default:
			for column := range strings.SplitSeq(header, ",") {
				found.add("%s: column %s", line, strings.Join(strings.Fields(column), " ")) // A table for people is padded to its values.
			}
		}
	}
	return found
}

// addFields adds the fields of some JSON. Notes are for people, and come and go.
func (f facts) addFields(t *testing.T, source string, text []byte) {
	leaves(t, text, false, func(path string, leaf any) {
		if !strings.HasSuffix(path, ".note") && !strings.HasSuffix(path, ".notes[]") {
			f.add("%s: %s is %T", source, path, leaf)
		}
	})
}
