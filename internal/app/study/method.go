package study

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/spec"
)

func methodOf(command runner.Command) *store.Method {
	method := new(store.Method) // What is empty stays nil, as it reads back.
	if len(command.Setup) > 0 {
		method.Setup = command.Setup
	}
	if len(command.Env) > 0 {
		method.Env = command.Env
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
