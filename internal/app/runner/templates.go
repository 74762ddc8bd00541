package runner

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/template"
)

const largestTemplate = 16 << 20

// Template is a configuration file, of which each attempt gets a filled copy.
type Template struct {
	*template.Template
	// Placeholder stands for the copy's path, and Path is the template's own.
	Placeholder, Path string
	// Digest identifies its text, whatever the line endings.
	Digest string

	mode fs.FileMode
}

// ReadTemplates returns the command with its Templates, from the TemplatePaths. It refuses one that some point of the space could not fill.
func (c Command) ReadTemplates(space lode.Space) (Command, error) {
	c.Templates = nil
	known := c.blankPlaceholders(space)
	for _, name := range slices.Sorted(maps.Keys(c.TemplatePaths)) {
		t, err := readTemplate(c.TemplatePaths[name], known)
		if err == nil {
			err = t.check(space, known)
		}
		if err == nil && slices.ContainsFunc(c.Templates, func(other Template) bool { return strings.EqualFold(other.Name, t.Name) }) {
			err = errors.New("another template has the same file name, and their copies share a folder")
		}
		if err != nil {
			return c, invalid(fmt.Sprintf("%s: %v", c.TemplatePaths[name], err), "templates", name)
		}
		t.Placeholder = name
		c.Templates = append(c.Templates, t)
	}
	return c, nil
}

func readTemplate(path string, known placeholders) (t Template, err error) {
	var data []byte
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > largestTemplate) {
		return t, fmt.Errorf("expected a file of up to %d MB", largestTemplate>>20)
	} else if err == nil {
		data, err = os.ReadFile(path)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return t, pathErr.Err
	}
	text := string(data)
	t = Template{Path: path, Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n")))), mode: info.Mode().Perm() | 0o600}
	names := slices.Clone(known.names)
	for _, match := range braced().FindAllString(text, -1) { // A near miss in double braces loses a pair, as in an argument.
		if word := strings.Trim(match, "{}"); strings.HasPrefix(match, "{{") && word == strings.TrimSpace(word) && known.meant(word) != "" {
			names = append(names, word)
		}
	}
	if t.Template, err = template.Parse(path, text, names); err != nil {
		return t, err
	}
	for i, line := range strings.Split(text, "\n") {
		if reason := known.mistake(line); reason != "" {
			return t, fmt.Errorf("line %d: %s", i+1, reason)
		}
	}
	return t, nil
}

// check tries each listed value, and the absence of the parameters of each condition.
func (t Template) check(space lode.Space, known placeholders) error {
	conditions := map[string]bool{}
	for _, p := range space {
		if !t.Has(p.Name) {
			continue
		}
		for _, value := range p.Values {
			if err := t.Check(p.Name, template.Value{Value: value}); err != nil {
				return err
			}
		}
		if p.When == "" || conditions[p.When] {
			continue
		}
		conditions[p.When] = true
		values := map[string]template.Value{}
		for _, name := range known.names {
			values[name] = template.Value{}
		}
		for _, other := range space {
			if other.When == p.When {
				delete(values, other.Name)
			}
		}
		if _, err := t.Fill(values); err != nil {
			return err
		}
	}
	return nil
}

// In returns the attempt with its copies of the templates in a folder.
func (c Command) In(folder string, attempt Attempt) Attempt {
	attempt.Files = map[string]string{}
	for name, path := range c.TemplatePaths {
		attempt.Files[name] = filepath.Join(folder, template.CopyName(path))
	}
	return attempt
}

// WriteFiles fills in each template, at the path that the attempt has for it.
func (c Command) WriteFiles(attempt Attempt) error {
	values := map[string]template.Value{"trial": {Value: lode.Number(float64(attempt.Trial))}, "slot": {Value: lode.Number(float64(attempt.Slot))}}
	for name, path := range attempt.Files {
		values[name] = template.Value{Value: lode.Text(path)}
	}
	for name, value := range attempt.Params {
		values[name] = template.Value{Value: value, Real: c.Reals.Has(name, value.Float())}
	}
	for _, t := range c.Templates {
		text, err := t.Fill(values)
		if err != nil {
			return invalid(fmt.Sprintf("%s: %v", t.Path, err), "templates", t.Placeholder)
		}
		if err := os.WriteFile(attempt.Files[t.Placeholder], []byte(text), t.mode); err != nil {
			return err
		}
	}
	return nil
}

// withFiles gives an attempt a folder of its own, which the caller removes.
func (c Command) withFiles(attempt Attempt) (_ Attempt, folder string, err error) {
	if folder, err = os.MkdirTemp("", fmt.Sprintf("lode-trial-%d-", attempt.Trial)); err != nil {
		return attempt, "", err
	}
	absolute, err := filepath.Abs(folder)
	if err != nil {
		return attempt, folder, err
	}
	attempt = c.In(absolute, attempt)
	return attempt, folder, c.WriteFiles(attempt)
}

func (c Command) inTemplates(name string) bool {
	return slices.ContainsFunc(c.Templates, func(t Template) bool { return t.Has(name) })
}

// checkTemplatesAreUsed refuses a template whose copy no program could find.
func (c Command) checkTemplatesAreUsed() error {
	text := strings.Join(slices.Concat(c.texts(), c.Setup), "\n")
	for _, t := range c.Templates {
		if !hasPlaceholder(text, t.Placeholder) && !c.inTemplates(t.Placeholder) {
			return invalid(fmt.Sprintf("no program is given its copy; put {%s} in the command, the setup or env", t.Placeholder), "templates", t.Placeholder)
		}
	}
	return nil
}
