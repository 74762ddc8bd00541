package server

import (
	"context"
	"net/http"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/confirm"
	"github.com/lode/lode/internal/app/study"
)

// withModel calls use with a study's model once there is a core for it.
func withModel[T any](ctx context.Context, s *Server, name string, use func(*study.Study) (T, error)) (result T, err error) {
	e, err := s.catalog.find(ctx, name)
	if err != nil {
		return result, err
	}
	return fitted(ctx, s, modelLane(e.stored.key), func() (T, error) {
		modeled, err := e.modeled(ctx)
		if err != nil {
			return result, err
		}
		return use(modeled)
	})
}

type scoped struct {
	Named
	Given []string `query:"given,explode" maxItems:"1000" doc:"Today's value of a context parameter, as NAME=VALUE; the latest trial's if left out"`
	Where []string `query:"where,explode" maxItems:"100" doc:"A further constraint"`
}

// checkScope refuses a scope that does not suit the study.
func (e *entry) checkScope(scope study.Scope) error {
	if scope.IsEmpty() {
		return nil
	}
	options := e.file.Options
	options.Given, options.Where = scope.Given, scope.Where
	return lode.Check(e.file.Space, options)
}

// inScope is withModel for a question about the context and the constraints that the query gives.
func inScope[T any](ctx context.Context, s *Server, in *scoped, ask func(*lode.Optimizer, context.Context) (T, error)) (result T, err error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return result, err
	}
	scope := study.Scope{Where: in.Where}
	if scope.Given, err = e.file.ParseGiven("given", in.Given); err == nil {
		err = e.checkScope(scope)
	}
	if err != nil {
		return result, within("query", err, 0)
	}
	return withModel(ctx, s, in.Study, func(modeled *study.Study) (T, error) { return study.Within(ctx, modeled, scope, ask) })
}

func (s *Server) best(ctx context.Context, in *scoped) (*answer[confirm.Recommendation], error) {
	best, err := inScope(ctx, s, in, (*lode.Optimizer).Best)
	if err != nil {
		return nil, err
	}
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	comparison, err := e.records.Compare(ctx, best)
	return &answer[confirm.Recommendation]{comparison.Recommend(best, e.file.Options.Objectives[0].Name)}, err
}

func (s *Server) front(ctx context.Context, in *scoped) (*answer[[]lode.Trial], error) {
	return list(inScope(ctx, s, in, (*lode.Optimizer).Front))
}

func (s *Server) predict(ctx context.Context, in *struct {
	Named
	Body items[lode.Params] `maxItems:"10000"`
},
) (*answer[[]lode.Prediction], error) {
	const most = 10_000
	var points []lode.Params
	if err := in.Body.each(s.schemas, func(_ string, point lode.Params) error {
		if points = append(points, point); len(points) > most {
			return refusal(http.StatusUnprocessableEntity, "body", "holds more than the limit of 10,000 points")
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return list(withModel(ctx, s, in.Study, func(modeled *study.Study) ([]lode.Prediction, error) {
		predictions, err := modeled.Predict(ctx, points)
		return predictions, inBody(err, 1)
	}))
}
