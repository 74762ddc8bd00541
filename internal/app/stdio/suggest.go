package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/spec"
)

// suggest is `lode suggest` for a client that keeps the trials itself, and whose space may be defined as it runs.
func suggest(ctx context.Context, in struct {
	Study  json.RawMessage
	Trials []lode.Trial
	Count  int
	Where  []string
},
) (json.RawMessage, error) {
	file, err := studyfile.LoadText("study", string(in.Study))
	if err != nil {
		return nil, inSource("", err)
	}
	if err := explainGaps(file.Space, in.Trials); err != nil {
		return nil, err
	}
	if file, err = file.Narrowed(nil, in.Where); err != nil {
		return nil, err
	}
	for i, trial := range in.Trials {
		in.Trials[i].Number = i
		for name, curve := range trial.Curves {
			trial.Curves[name] = nil
			for _, report := range curve {
				trial.Curves[name], _ = ledger.Extend(trial.Curves[name], report)
			}
		}
	}
	trials, err := study.FromTrials(study.DefinitionOf(file), in.Trials).Suggest(ctx, study.Batch{Count: in.Count})
	if err != nil && !errors.Is(err, lode.ErrExhausted) {
		return nil, err
	}
	text, err := json.Marshal(append([]lode.Trial{}, trials...))
	return file.Reals.InDocument(text), err
}

// explainGaps makes conditional each parameter that some complete trials lack, if another tells which. The gaps that
// remain are filled with the middle of the space, and a trial with no result that needed that is set aside.
func explainGaps(space lode.Space, trials []lode.Trial) error {
	var points []lode.Params
	for _, trial := range trials {
		if trial.State == lode.Complete {
			points = append(points, trial.Params)
		}
	}
	for k, p := range space {
		if p.When == "" && slices.ContainsFunc(points, func(point lode.Params) bool { _, given := point[p.Name]; return !given }) {
			space[k].When = table.InferCondition(space, points, p.Name, len(points))
		}
	}
	checked, err := spec.New(space, spec.Options{})
	if err != nil {
		return err
	}
	codec, x := checked.Growing(), make([]float64, len(space))
	for i, trial := range trials {
		if _, err := codec.Encode(nil, x, trial.Params); err == nil {
			continue
		}
		if trial.State != lode.Complete {
			trials[i].State = lode.Canceled
		}
		for k, p := range space {
			if _, given := trial.Params[p.Name]; given {
				continue
			}
			if trial.Params[p.Name] = lode.Number(codec.Axes[k].Decode(codec.Axes[k].Middle())); p.Values != nil {
				trial.Params[p.Name] = p.Values[len(p.Values)/2]
			}
		}
	}
	return nil
}
