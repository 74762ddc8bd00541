package table

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
	"github.com/lode/lode/internal/reading"
	"github.com/lode/lode/internal/spec"
)

// isJSON also goes by the content, for a pipe. A title such as [draft] is no JSON.
func isJSON(path string, data []byte) bool {
	rest, isArray := bytes.CutPrefix(bytes.TrimSpace(data), []byte("["))
	rest = bytes.TrimSpace(rest)
	return strings.EqualFold(filepath.Ext(path), ".json") ||
		isArray && (bytes.HasPrefix(rest, []byte("{")) || string(rest) == "]")
}

// jsonTrial tells a null result, which is missing, from 0, and takes anything
// for a number, as a trial that has none is given one.
type jsonTrial struct {
	lode.Trial
	Number  json.RawMessage     `json:"number"`
	Results map[string]*float64 `json:"results"`
}

func parseJSON(path string, data []byte, space lode.Space, q query) ([]lode.Trial, error) {
	text, err := decode(path, data)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	if token, err := decoder.Token(); err != nil || token != json.Delim('[') {
		return nil, invalidf("%s: expected a JSON array of trials, as lode trials --json prints", path)
	}
	trials := []lode.Trial{}
	for decoder.More() {
		if len(trials) == maxRows {
			return nil, tooManyRows(path)
		}
		trial, err := decodeTrial(decoder, space, q)
		if err != nil {
			return nil, invalidf("%s, item %d: %w", path, len(trials)+1, err)
		}
		trials = append(trials, trial)
	}
	if token, err := decoder.Token(); err != nil || token != json.Delim(']') {
		return nil, invalidf("%s: the JSON array breaks off after item %d", path, len(trials))
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, invalidf("%s: there is more after the JSON array", path)
	}
	ledger.Renumber(trials)
	return trials, nil
}

func decodeTrial(decoder *json.Decoder, space lode.Space, q query) (lode.Trial, error) {
	var item jsonTrial
	if err := decoder.Decode(&item); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.TrimPrefix(wrong.Field, "Trial."), "a trial"), wrong.Value)
		} else if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("not valid JSON, which has no NaN, Infinity, comments or trailing commas: %w", err)
		}
		return lode.Trial{}, err
	}
	trial := item.Trial
	trial.Params = make(lode.Params, len(space))
	for _, parameter := range space {
		value, ok := q.editOf(parameter.Name).in(item.Params)
		if !ok && (parameter.When != "" || parameter.Role == spec.Context) {
			continue
		} else if !ok {
			return trial, fmt.Errorf("params lacks %s", quote(parameter.Name))
		}
		if !value.IsNumber() && isNumeric(parameter) {
			return trial, fmt.Errorf("%s must be a number, not %s", quote(parameter.Name), quote(value.String()))
		}
		trial.Params[parameter.Name] = value
	}
	for name, value := range item.Results {
		if value != nil {
			setResult(&trial, name, *value)
		}
	}
	for _, name := range q.results.names() {
		_, isNumber := trial.Results[name]
		if r, ok := reading.Parse(trial.Text[name]); ok && !isNumber {
			setResult(&trial, name, r.Value)
		}
	}
	if trial.State == "" {
		trial.State = lode.Complete
		for _, name := range q.results.Objectives {
			if _, measured := trial.Results[name]; !measured {
				trial.State = lode.Pending
			}
		}
	}
	state, ok := stateOf(string(trial.State))
	if !ok {
		return trial, fmt.Errorf("%s is not a state; expected %s", quote(string(trial.State)), knownStates)
	}
	trial.State, trial.Number = state, -1
	if number, err := strconv.ParseFloat(string(item.Number), 64); err == nil {
		trial.Number = trialNumber(number)
	}
	return ledger.Upgrade(trial), ledger.CheckRole(trial.Role)
}
