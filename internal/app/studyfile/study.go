// Package studyfile reads the YAML or JSON file that describes a study.
package studyfile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/runner"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/spec"
)

// Study is a study file that passed every check.
type Study struct {
	// Path is the file as it was named, and Dir its folder.
	Path, Dir string
	// Name is the study's key in its database: by default, the file's stem.
	Name  string
	Space lode.Space
	// Options.Candidates yields the rows of the table that the file names, and may be read many times.
	Options lode.Options
	// Spec is Space and Options as checked. It is nil in an outline with candidates.
	Spec *spec.Spec
	// Reals is for every front that writes a point as JSON.
	Reals spec.Reals
	// Measures names the results that the study goes by. Its Objectives are those that a trial must report.
	Measures table.Measures
	// Was holds, under a parameter's name, the name that earlier trials know it by.
	// No old name is that of a parameter, and none is given twice.
	Was map[string]string
	// Past holds the value that a parameter had in the trials that lack it. It is a
	// number unless the parameter has categories, and may lie outside the space.
	// A table of results is read with both by passing it [Study.Edits].
	Past lode.Params
	// Seed and Budget are nil where the file leaves them out. Options repeats them, with 0 for nil.
	Seed                    *int64
	Budget                  *int
	Command, Setup, Cleanup []string
	Env                     map[string]string
	// Templates holds the path of each, as it was written. Only [runner.Command.ReadTemplates] opens them.
	Templates map[string]string
	// Patterns is the key "results".
	Patterns map[string]runner.Pattern
	Stop     Stop
	// Baseline may lie outside the space. Confirm is 0 without one.
	Baseline lode.Params
	Confirm  int
	// Warnings are for someone about to run the command. Each starts with its file and line.
	Warnings []string
	// Source is the file's text, in UTF-8.
	Source string
	// Unread holds the path of each key whose file was left unread.
	Unread [][]string

	// standIns, if not nil, take the place of a table of candidates that is not among the uploads. No file is then read.
	standIns []lode.Params
	uploads  map[string][]byte
	// outline leaves that table unread.
	outline bool
}

// Load reads and checks a study file, and the files that it names. Every error matches
// [lode.ErrInvalid], and one about the contents reads "study.yaml:12: parameters.rate.min: cause".
func Load(path string) (Study, error) { return load(path, false) }

// LoadOutline is like [Load] for a caller that needs names alone, and no optimiser. It reads no earlier study. Of a study with
// candidates it reads no table, and gives only the names of the parameters and of the objectives.
func LoadOutline(path string) (Study, error) { return load(path, true) }

func load(path string, outline bool) (Study, error) {
	data, err := readStart(path, largestFile+1)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return Study{}, problemAt(0, "cannot read the study file: %v", err).in(path)
	}
	s := named(path)
	s.outline = outline
	return s.filledFrom(data)
}

// LoadText is like [Load] for a file at path that would hold the given text.
func LoadText(path, text string) (Study, error) { return parse(path, []byte(text)) }

// PlannedBudget returns the file's budget, or the default.
func (s Study) PlannedBudget() int { return *cmp.Or(s.Budget, new(lode.DefaultBudget)) }

func readStart(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, limit))
}

func parse(path string, data []byte) (Study, error) { return named(path).filledFrom(data) }

func named(path string) Study {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return Study{Path: path, Dir: filepath.Dir(path), Name: stem}
}

// Parse is like [Load] for a stored [Study.Source], and reads no file. Where the text names a
// table of candidates, the points that were tried take its place.
func Parse(name, source string, tried []lode.Params) (Study, error) {
	return ParseUploaded(name, source, nil, tried)
}

func (s Study) filledFrom(data []byte) (Study, error) {
	text, malformed := decode(data)
	if malformed != nil {
		return Study{}, malformed.in(s.Path)
	}
	root, malformed := readDocument(text)
	if malformed != nil {
		return Study{}, malformed.in(s.Path)
	}
	s.Source = string(text)
	if err := s.read(root); err != nil {
		if input, ok := errors.AsType[*lode.InputError](err); ok {
			return Study{}, (&problem{line: root.lineOf(input.Path), cause: input}).in(s.Path)
		}
		return Study{}, fmt.Errorf("%s: %w", s.Path, err)
	}
	return s, nil
}

func (s *Study) read(root field) error {
	if err := root.readKeys(s.keys()); err != nil {
		return err
	}
	if len(s.Options.Objectives) == 0 {
		return root.errorf(`the study has no objective; add "minimize: NAME", "maximize: NAME" or "match: {NAME: TARGET}"`)
	}
	if reference, given := root.given("reference"); given {
		if err := s.readReference(reference); err != nil {
			return err
		}
	}
	learns := !s.outline
	s.outline = s.outline && s.Options.Derived == nil // A formula needs to know which parameters are categories.
	if err := s.readSpace(root); err != nil || s.outline && root.has("candidates") {
		return err
	}
	if s.Seed != nil {
		s.Options.Seed = *s.Seed
	}
	if s.Budget != nil {
		s.Options.Budget = *s.Budget
	}
	defaults, err := s.readDefaults(root)
	if err != nil {
		return err
	}
	for i, start := range s.Options.Start {
		s.Options.Start[i] = withDefaults(start, defaults)
	}
	if err := s.check(); err != nil {
		return err
	}
	if earlier, given := root.given("learn_from"); given && learns {
		if err := s.readLearnFrom(earlier); err != nil {
			return err
		}
	}
	s.completeBaseline(defaults)
	return s.checkTuning()
}

// check sets Spec. Every row of a table of candidates is well formed, so the rest matter only if the first do not do.
func (s *Study) check() (err error) {
	if s.Spec, err = spec.New(s.Space, s.Options); err != nil {
		return err
	}
	s.Measures = table.Measures{Sheet: s.Measures.Sheet, Pool: s.Measures.Pool}
	s.Measures.Objectives, s.Measures.Others = s.Spec.Measured()
	for _, derived := range s.Spec.Derived() {
		s.Measures.Derived = append(s.Measures.Derived, derived.Name)
	}
	return s.Spec.CheckCandidates()
}

// problem is bad input at a line of a file. Line 0 stands for the file as a whole.
type problem struct {
	file  string
	line  int
	cause *lode.InputError
}

func problemAt(line int, format string, args ...any) *problem {
	return &problem{line: line, cause: &lode.InputError{Reason: fmt.Sprintf(format, args...)}}
}

func (p *problem) under(path []string) *problem {
	p.cause.Path = path
	return p
}

func (p *problem) in(file string) error {
	p.file = file
	return p
}

func (p *problem) Error() string {
	place := p.file
	if p.line > 0 {
		place += fmt.Sprintf(":%d", p.line)
	}
	if len(p.cause.Path) == 0 {
		return place + ": " + p.cause.Reason
	}
	return place + ": " + p.cause.Error()
}

func (p *problem) Unwrap() error { return p.cause }
