package server

import (
	"context"
	"fmt"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/lode/lode"
)

const (
	healthPath = "/v1/health"
	studyPath  = "/v1/studies/{study}"
)

// answer is a response with no header of its own.
type answer[T any] struct{ Body T }

// list answers with an array, also for no items.
func list[T any](items []T, err error) (*answer[[]T], error) {
	return &answer[[]T]{append([]T{}, items...)}, err
}

func (s *Server) addAPI(mux *http.ServeMux) {
	config := newAPIConfig()
	config.Transformers = append(config.Transformers, s.writeReals)
	api := humago.New(mux, config)
	s.schemas = api.OpenAPI().Components.Schemas
	get := func(id, path, summary string) huma.Operation {
		return huma.Operation{OperationID: id, Method: http.MethodGet, Path: path, Summary: summary}
	}
	post := func(id, path, summary string) huma.Operation {
		return huma.Operation{
			OperationID: id, Method: http.MethodPost, Path: path, Summary: summary, MaxBodyBytes: largestBody, Middlewares: huma.Middlewares{s.awaitBody},
			BodyReadTimeout: -1, // The body has arrived by then, and a deadline would end a long fit.
		}
	}
	upload := func(id, path, summary string) huma.Operation {
		operation := post(id, path, summary)
		operation.MaxBodyBytes = largestUpload
		operation.SkipValidateBody = true // The body is of the type items, which checks itself.
		return operation
	}
	route(s, api, get("health", healthPath, "Check that the server can read its database"), s.health)
	route(s, api, get("listStudies", "/v1/studies", "List the studies, by name"), s.listStudies)
	route(s, api, post("createStudy", "/v1/studies", "Create a study; safe to repeat"), s.createStudy)
	route(s, api, get("getStudy", studyPath, "Describe a study"), s.getStudy)
	route(s, api, post("ask", studyPath+"/ask", "Reserve trials; safe to repeat with a key"), s.ask)
	route(s, api, post("tell", studyPath+"/tell", "Record a trial's outcome; safe to repeat"), s.tell)
	route(s, api, upload("importTrials", studyPath+"/import", "Add earlier trials, all or none; safe to repeat"), s.importTrials)
	route(s, api, get("listTrials", studyPath+"/trials", "List the trials, by number"), s.listTrials)
	route(s, api, get("best", studyPath+"/best", "Get the trial that the model believes best"), s.best)
	route(s, api, get("front", studyPath+"/front", "Get the Pareto set"), s.front)
	route(s, api, upload("predict", studyPath+"/predict", "Get the model's belief at some points"), s.predict)
	finishDocument(api.OpenAPI())

	mux.HandleFunc("/v1/", func(w http.ResponseWriter, r *http.Request) {
		s.writeError(w, refusal(http.StatusNotFound, "", fmt.Sprintf("there is no %s %s; /v1/openapi.json lists the routes", r.Method, r.URL.EscapedPath())))
	})
}

func route[I, O any](s *Server, api huma.API, operation huma.Operation, handle func(context.Context, *I) (*O, error)) {
	huma.Register(api, operation, func(ctx context.Context, input *I) (*O, error) {
		output, err := handle(ctx, input)
		if err != nil {
			return nil, s.explain(err)
		}
		return output, nil
	})
}

func (s *Server) awaitBody(ctx huma.Context, next func(huma.Context)) {
	r, w := humago.Unwrap(ctx)
	done, err := s.receive(r, int(ctx.Operation().MaxBodyBytes))
	if err != nil {
		s.writeError(w, err)
		return
	}
	defer done()
	next(ctx)
}

func newAPIConfig() huma.Config {
	config := huma.DefaultConfig("lode", "1")
	config.Info.Description = "Bayesian optimisation: create a study, ask for trials, run them, and tell the results."
	// The viewer of the document would load its scripts from another site, and the hooks would add "$schema" to every answer.
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "/v1/openapi", "", "", nil
	config.RejectUnknownQueryParameters, config.Transformers = true, []huma.Transformer{condense}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}, {}}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[lode.Value](), reflect.TypeFor[valueSchema]())
	return config
}

type valueSchema struct{}

func (valueSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeNumber}, {Type: huma.TypeString}, {Type: huma.TypeBoolean},
		{Type: huma.TypeArray, Items: &huma.Schema{}}, {Type: huma.TypeObject, Nullable: true},
	}}
}

// finishDocument says what the Go types cannot: that answers may gain fields, and that their arrays are never null.
func finishDocument(document *huma.OpenAPI) {
	var loosen func(*huma.Schema)
	loosen = func(schema *huma.Schema) {
		if schema.Ref != "" {
			schema = document.Components.Schemas.SchemaFromRef(schema.Ref)
		}
		if values, isMap := schema.AdditionalProperties.(*huma.Schema); isMap {
			loosen(values)
		} else if schema.Items != nil {
			schema.Nullable = false
			loosen(schema.Items)
		} else {
			schema.AdditionalProperties = nil
		}
		for _, property := range schema.Properties {
			loosen(property)
		}
	}
	for _, path := range document.Paths {
		for _, operation := range []*huma.Operation{path.Get, path.Post} {
			if operation == nil {
				continue
			}
			for _, response := range operation.Responses {
				for _, content := range response.Content {
					loosen(content.Schema)
				}
			}
		}
	}
}

type health struct {
	Status string `json:"status" enum:"ok"`
}

func (s *Server) health(ctx context.Context, _ *struct{}) (*answer[health], error) {
	_, err := s.catalog.storage.list(ctx, "", 1)
	return &answer[health]{health{"ok"}}, err
}
