package server

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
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
) (*answer[study.Imported], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	var rows []lode.Trial
	definition := study.DefinitionOf(e.file)
	if err := in.Body.each(s.schemas, func(location string, row importedTrial) error {
		trial, err := row.settled(definition, location)
		rows = append(rows, trial)
		return err
	}); err != nil {
		return nil, err
	}
	if err := study.CheckRows(definition, rows); err != nil {
		return nil, inBody(err, 0)
	}
	modeled, err := e.modeled(ctx, s.db)
	if err != nil {
		return nil, err
	}
	imported, err := modeled.Import(ctx, rows)
	return &answer[study.Imported]{imported}, err
}

// settled returns the trial with a state, or refuses it for what it lacks.
func (row importedTrial) settled(definition study.Definition, location string) (lode.Trial, error) {
	for _, parameter := range definition.Space {
		_, given := row.Params[parameter.Name]
		_, hasPast := definition.Past[parameter.Name]
		if !given && parameter.When == "" && !hasPast && definition.Was[parameter.Name] == "" {
			return lode.Trial{}, refusal(http.StatusUnprocessableEntity, location+".params", fmt.Sprintf("has no value for the parameter %q", parameter.Name))
		}
	}
	objectives := definition.Options.Objectives
	missing := slices.IndexFunc(objectives, func(objective lode.Objective) bool {
		_, measured := row.Results[objective.Name]
		return !measured
	})
	switch {
	case row.State == lode.Running, row.State == "" && len(row.Results) == 0:
		row.State = lode.Pending
	case row.State == "" && missing >= 0:
		return lode.Trial{}, refusal(http.StatusUnprocessableEntity, location+".results",
			fmt.Sprintf("has no result named %q, and the trial has no state", objectives[missing].Name))
	case row.State == "":
		row.State = lode.Complete
	}
	return lode.Trial(row), nil
}
