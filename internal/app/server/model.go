package server

import (
	"context"
	"net/http"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
)

// withModel calls use with a study's model once there is a core for it.
func withModel[T any](ctx context.Context, s *Server, name string, use func(*study.Study) (T, error)) (result T, err error) {
	e, err := s.catalog.find(ctx, name)
	if err != nil {
		return result, err
	}
	return fitted(ctx, s, func() (T, error) {
		modeled, err := e.modeled(ctx, s.db)
		if err != nil {
			return result, err
		}
		return use(modeled)
	})
}

func (s *Server) best(ctx context.Context, in *Named) (*answer[lode.Trial], error) {
	best, err := withModel(ctx, s, in.Study, func(modeled *study.Study) (lode.Trial, error) { return modeled.Best(ctx) })
	return &answer[lode.Trial]{best}, err
}

func (s *Server) front(ctx context.Context, in *Named) (*answer[[]lode.Trial], error) {
	return list(withModel(ctx, s, in.Study, func(modeled *study.Study) ([]lode.Trial, error) { return modeled.Front(ctx) }))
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
