package server

import (
	"context"
	"fmt"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/importer"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/ledger"
)

// importedTrial is a trial as lode gives it, of which only the point is needed.
type importedTrial lode.Trial

func (importedTrial) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	schema.Required = []string{"params"}
	return schema
}

func (s *Server) importTrials(ctx context.Context, in *struct {
	Named
	Body items[importedTrial]
},
) (*answer[importer.Imported], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	var rows []lode.Trial
	definition := study.DefinitionOf(e.file)
	check, err := importer.Check(definition)
	if err != nil {
		return nil, err
	}
	if err := in.Body.each(s.schemas, func(location string, row importedTrial) error {
		row = importedTrial(e.records.InTodaysNames(lode.Trial(row)))
		if err := row.checkWhole(definition, e.records.Rules(), location); err != nil {
			return err
		}
		trial, err := check(ledger.Upgrade(lode.Trial(row)))
		if trial.State == lode.Running { // Nobody holds its lease here.
			trial.State = lode.Pending
		}
		rows = append(rows, trial)
		return within(location, err, 1)
	}); err != nil {
		return nil, err
	}
	modeled, err := e.modeled(ctx)
	if err != nil {
		return nil, err
	}
	imported, err := importer.Import(ctx, modeled, rows)
	return &answer[importer.Imported]{imported}, err
}

// checkWhole refuses a trial for what it lacks.
func (row importedTrial) checkWhole(definition study.Definition, rules ledger.Rules, location string) error {
	for _, parameter := range definition.Space {
		if _, given := row.Params[parameter.Name]; !given && parameter.When == "" && parameter.Role == "" {
			return refusal(http.StatusUnprocessableEntity, location+".params", fmt.Sprintf("has no value for the parameter %q", parameter.Name))
		}
	}
	if lacking := rules.Unreported(row.Results); row.State == "" && len(row.Results) > 0 && lacking != "" {
		return refusal(http.StatusUnprocessableEntity, location+".results", fmt.Sprintf("has no result named %q, and the trial has no state", lacking))
	}
	return nil
}
