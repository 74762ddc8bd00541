package study

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/spec"
)

func methodOf(command runner.Command) *store.Method {
	method := new(store.Method) // What is empty stays nil, as it reads back.
	method.Setup = withoutSecrets(command, command.Setup)
	if len(command.Env) > 0 {
		method.Env = map[string]string{}
	}
	for name, value := range command.Env {
		method.Env[name] = strings.TrimPrefix(command.WithoutSecrets(name+"="+value), name+"=")
	}
	if len(command.Templates) > 0 {
		method.Templates = map[string]string{}
	}
	for _, template := range command.Templates {
		method.Templates[template.Placeholder] = template.Digest
	}
	for name, pattern := range command.Patterns {
		stored := store.Pattern{Stderr: pattern.Stderr, Take: cmp.Or(pattern.Take, "last")}
		if pattern.Regexp != nil {
			stored.Regexp = pattern.Regexp.String()
		}
		if stored == (store.Pattern{Take: "last"}) { // That is how a result with no entry is read.
			continue
		}
		if method.Patterns == nil {
			method.Patterns = map[string]store.Pattern{}
		}
		method.Patterns[name] = stored
	}
	return method
}

func withoutSecrets(command runner.Command, args []string) (kept []string) {
	for _, arg := range args {
		kept = append(kept, command.WithoutSecrets(arg))
	}
	return kept
}

// source returns the study file as it is stored.
func (d Definition) source() string {
	return runner.Command{Database: d.Database}.WithoutSecrets(d.Source)
}

// lastMethod returns that of a study's last run, or nil. Before format 3 it was not stored, and the study file as last opened stands in.
func lastMethod(stored store.Study) *store.Method {
	if stored.Method != nil || len(stored.Command) == 0 {
		return stored.Method
	}
	file, err := studyfile.Parse(stored.Name, stored.Source, nil)
	if err != nil {
		return nil
	}
	return methodOf(file.Tuned())
}

// checkMethod refuses a change after which new readings may not compare with the stored ones.
func (h *History) checkMethod(last, today *store.Method) error {
	if counts := h.Ledger.Counts(); last == nil || today == nil || counts.Complete+counts.Pruned == 0 {
		return nil
	}
	if !slices.Equal(last.Setup, today.Setup) {
		return spec.Place{"setup"}.Errorf("it changed from %q to %q%s", last.Setup, today.Setup, editAdvice)
	}
	if names := differing(last.Env, today.Env); len(names) > 0 { // A value may be a secret.
		return spec.Place{"env", names[0]}.Errorf("it changed since the last run%s", editAdvice)
	}
	if names := differing(last.Templates, today.Templates); len(names) > 0 {
		return spec.Place{"templates", names[0]}.Errorf("it changed since the last run%s", editAdvice)
	}
	for _, name := range differing(last.Patterns, today.Patterns) {
		if slices.ContainsFunc(h.Ledger.Trials(), func(trial lode.Trial) bool { _, read := trial.Results[name]; return read }) {
			return spec.Place{"results", name}.Errorf("the way to read it changed since the last run%s", editAdvice)
		}
	}
	return nil
}

// differing returns, in order, the names that only one of two maps has, or under which they differ.
func differing[V comparable](a, b map[string]V) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		x, inA := a[name]
		y, inB := b[name]
		return inA == inB && x == y
	})
}
