package cli

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/studyfile"
)

// defaultConfirm is how many pairs of fresh runs a --baseline gets.
const defaultConfirm = 10

// aims holds the flags that name objectives.
type aims struct{ minimize, maximize []string }

func (a *aims) addFlags(flags *pflag.FlagSet, noun string) {
	flags.StringArrayVar(&a.minimize, "minimize", nil, "the `"+noun+"` to minimise; may be repeated")
	flags.StringArrayVar(&a.maximize, "maximize", nil, "the `"+noun+"` to maximise; may be repeated")
}

func (a *aims) objectives() (objectives []lode.Objective) {
	for _, name := range a.minimize {
		objectives = append(objectives, lode.Objective{Name: name})
	}
	for _, name := range a.maximize {
		objectives = append(objectives, lode.Objective{Name: name, Maximize: true})
	}
	return objectives
}

// oneLine holds the flags with which `lode run` needs no study file.
type oneLine struct {
	aims
	studyfile.OneLine
	flags *pflag.FlagSet
}

func newOneLine(flags *pflag.FlagSet) *oneLine {
	o := &oneLine{flags: flags}
	flags.StringArrayVar(&o.Parameters, "param", nil, "with no study file: a `parameter`, as NAME=1..9, NAME=0.0..1.0, NAME=1e-5..1:log or NAME=a,b")
	o.addFlags(flags, "result")
	flags.StringArrayVar(&o.Constraints, "constraint", nil, "with --param: an `expression` that must hold; may be repeated")
	flags.StringArrayVar(&o.Baseline, "baseline", nil, "with --param: today's `setting` of each parameter, as NAME=VALUE")
	flags.IntVar(&o.Confirm, "confirm", defaultConfirm, "with --baseline: how many `pairs` of fresh runs measure the gain")
	return o
}

func (o *oneLine) given() bool { return len(o.Parameters) > 0 }

func (o *oneLine) check() error {
	for _, flag := range []string{"minimize", "maximize", "constraint", "baseline", "confirm"} {
		if o.flags.Changed(flag) && !o.given() {
			return invalid("--"+flag, "this flag goes with --param; a study file has a key for it")
		}
	}
	if o.Objectives = o.objectives(); o.given() && len(o.Objectives) == 0 {
		return invalid("--param", "needs --minimize NAME or --maximize NAME; lode itself measures wall_seconds, cpu_seconds and max_rss_mb")
	}
	if !o.flags.Changed("confirm") && len(o.Baseline) == 0 {
		o.Confirm = 0
	}
	return checkRange("--confirm", o.Confirm, 0, math.MaxInt32)
}

// compose returns the study, and whether its file is still to be written. With no path, the file is
// named after the program: the first such name that is free, or that holds this very study.
func (o *oneLine) compose(path string) (file studyfile.Study, isNew bool, err error) {
	if extension := filepath.Ext(path); path != "" && extension != ".yaml" && extension != ".yml" {
		return file, false, invalid(path, "with --param, expected the name of a file to write, which ends in .yaml")
	}
	stem := stemOf(o.Command[0])
	for name, n := cmp.Or(path, stem+".yaml"), 2; ; name, n = fmt.Sprintf("%s-%d.yaml", stem, n), n+1 {
		if file, err = o.Compose(name); err != nil {
			return file, false, err
		}
		if isFree(name) && (path != "" || isFree(strings.TrimSuffix(name, ".yaml")+".db")) {
			return file, true, nil
		}
		if existing, err := studyfile.Load(name); err == nil && sameStudy(existing, file) {
			return existing, false, nil
		}
		if path != "" {
			return file, false, invalid(path, "it holds another study, and was left as it is; name another file, or leave out --param")
		}
	}
}

func isFree(path string) bool {
	_, err := os.Lstat(path)
	return err != nil // If it cannot be looked at, creating it will say why.
}

// stemOf turns a program's path into a plain name for a file.
func stemOf(program string) string {
	base := filepath.Base(program)
	stem := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' {
			return r
		}
		return -1
	}, strings.TrimSuffix(base, filepath.Ext(base)))
	return cmp.Or(strings.TrimLeft(stem, "-"), "study")
}

// sameStudy passes over what may differ from one run of a study to the next.
func sameStudy(a, b studyfile.Study) bool {
	return reflect.DeepEqual(a.Space, b.Space) && reflect.DeepEqual(a.Options.Objectives, b.Options.Objectives) &&
		reflect.DeepEqual(a.Options.Constraints, b.Options.Constraints) && reflect.DeepEqual(a.Command, b.Command) &&
		reflect.DeepEqual(a.Baseline, b.Baseline)
}
