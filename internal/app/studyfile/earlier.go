package studyfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/parallel"
	"github.com/lode/lode/internal/spec"
)

// readLearnFrom reads the earlier studies, once the study itself has passed its checks.
func (s *Study) readLearnFrom(f field) error {
	items := f.items()
	if len(items) > spec.MostEarlier {
		return f.errorf("has %d studies, more than the limit of %d", len(items), spec.MostEarlier)
	}
	studies, errs := make([]lode.Earlier, len(items)), make([]error, len(items))
	parallel.For(runtime.GOMAXPROCS(0), len(items), func(_, i int) { studies[i], errs[i] = s.readEarlier(items[i]) })
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	for i, earlier := range studies {
		if earlier.Trials == nil {
			s.Unread = append(s.Unread, items[i].path)
			continue
		}
		if err := s.Spec.CheckEarlier(items[i].path, earlier); err != nil {
			return err
		}
		s.Options.LearnFrom = append(s.Options.LearnFrom, earlier)
	}
	return s.check()
}

// readEarlier returns one with no Trials where no file may be read.
func (s *Study) readEarlier(f field) (lode.Earlier, error) {
	if f.node.Kind == yaml.MappingNode {
		return readInlineEarlier(f)
	}
	name, err := f.name()
	if err != nil {
		return lode.Earlier{}, f.expected("the name of a table or a study file, or {name: NAME, trials: [...]}")
	} else if !s.canRead(name) {
		return lode.Earlier{}, nil
	}
	var trials []lode.Trial
	switch path := s.resolved(name); {
	case s.standIns == nil && filepath.Ext(path) == ".db":
		err = errors.New("expected a table or a study file, not a database; name the study file beside it")
	case s.standIns == nil && isStudyFile(path):
		trials, err = s.readStored(path)
	default:
		var file table.File
		if file, err = s.table(name); err == nil {
			trials, err = file.Earlier(s.Space, s.Measures, s.Edits()...)
		}
	}
	if err != nil {
		return lode.Earlier{}, f.errorf("%v", err)
	}
	return lode.EarlierStudy(name, trials), nil
}

// isStudyFile tells a study in JSON, which is an object, from a list of trials.
func isStudyFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	if extension != ".json" {
		return extension == ".yaml" || extension == ".yml"
	}
	start, _ := readStart(path, 256) // The reader of tables reports a failure.
	text, _ := decode(start)
	return strings.HasPrefix(strings.TrimSpace(string(text)), "{")
}

func readInlineEarlier(f field) (lode.Earlier, error) {
	name, trials := "earlier study "+f.key(), []lode.Trial(nil)
	err := f.readKeys(keys{"name": into(&name, field.name), "trials": into(&trials, listOf(readInlineTrial))})
	return lode.EarlierStudy(name, trials), err
}

// readInlineTrial passes over the other fields of a trial, so that those of another study can be given as they are.
func readInlineTrial(f field) (trial lode.Trial, err error) {
	if !f.has("params") || f.node.Kind != yaml.MappingNode {
		return trial, f.expected("{params: {...}, results: {...}}")
	}
	state := string(lode.Complete)
	known := keys{
		"params":  into(&trial.Params, mappingOf[lode.Params](field.value)),
		"results": into(&trial.Results, mappingOf[lode.Results](field.number)),
		"state":   into(&state, field.name),
	}
	for _, entry := range f.children() {
		if read, wanted := known[entry.key()]; wanted && err == nil {
			err = read(entry)
		}
	}
	trial.State = lode.State(state)
	if states := []lode.State{lode.Pending, lode.Running, lode.Complete, lode.Failed, lode.Pruned, lode.Canceled, lode.Declined}; !slices.Contains(states, trial.State) {
		return trial, f.errorf("%q is not a state", state)
	}
	return trial, err
}

// readStored returns the trials of another study file's database, in this study's names.
func (s *Study) readStored(path string) ([]lode.Trial, error) {
	if own, err := os.Stat(s.Path); err == nil {
		if other, err := os.Stat(path); err == nil && os.SameFile(own, other) {
			return nil, errors.New("this is the study itself, whose trials count already")
		}
	}
	other, err := LoadOutline(path)
	if err != nil {
		return nil, err
	}
	place := strings.TrimSuffix(path, filepath.Ext(path)) + ".db"
	stored, trials, err := store.ReadStudy(context.Background(), place, other.Name)
	if shared := os.Getenv("LODE_DB"); errors.Is(err, store.ErrNotFound) && shared != "" {
		place += " or " + store.Describe(shared)
		stored, trials, err = store.ReadStudy(context.Background(), shared, other.Name)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("the study %q has no trials in %s; if its results are in a table, name that", other.Name, place)
	} else if err != nil {
		return nil, err
	}
	for i := range trials {
		trials[i].Params = s.inOwnNames(trials[i].Params, other, stored)
		trials[i].Results = s.withOwnObjective(trials[i].Results, other)
	}
	return trials, nil
}

// inOwnNames follows the `was` and `past` of both studies. A value of the wrong kind belongs to another parameter of the same name.
func (s *Study) inOwnNames(params lode.Params, other Study, stored store.Study) lode.Params {
	own := lode.Params{}
	for _, p := range s.Space {
		var names []string
		for _, name := range []string{p.Name, s.Was[p.Name]} {
			names = append(append(names, name, other.Was[name]), stored.Origins[name].Was...)
		}
		value, found := s.Past[p.Name]
		if past, given := other.Past[p.Name]; given {
			value, found = past, true
		} else if past := stored.Origins[p.Name].Past; past != nil {
			value, found = *past, true
		}
		if i := slices.IndexFunc(names, func(name string) bool { _, has := params[name]; return has }); i >= 0 {
			value, found = params[names[i]], true
		}
		if found && (value.IsNumber() || s.Spec.Axes[slices.Index(s.Spec.Names, p.Name)].Categorical()) {
			own[p.Name] = value
		}
	}
	return own
}

// withOwnObjective lets the other study's one objective stand for this one's, where it has no result of that name.
func (s *Study) withOwnObjective(results lode.Results, other Study) lode.Results {
	own, theirs := s.Options.Objectives[0], other.Options.Objectives[0]
	value, measured := results[theirs.Name]
	if _, named := results[own.Name]; named || !measured || len(s.Options.Objectives)+len(other.Options.Objectives) > 2 || own.Match != nil || theirs.Match != nil {
		return results
	}
	if results = maps.Clone(results); own.Maximize != theirs.Maximize {
		value = -value
	}
	results[own.Name] = value
	return results
}
