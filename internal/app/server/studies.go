package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
)

// runningKeyOf returns one of a study file's keys that is for `lode run` alone, or "".
func runningKeyOf(keys []string) string {
	for _, key := range []string{"command", "env", "templates", "setup", "cleanup", "stop", "confirm", "templates"} {
		if slices.Contains(keys, key) {
			return key
		}
	}
	return ""
}

const noCommand = "this key is for `lode run`, and the server runs no command"

const longestName = 200

func checkName(name string) error {
	switch {
	case name == "" || utf8.RuneCountInString(name) > longestName:
		return fmt.Errorf("expected 1 to %d characters", longestName)
	case name == "." || name == ".." || name == "/":
		return errors.New("this name cannot stand in a path")
	default:
		return nil
	}
}

// Named is the part of a request that names its study. huma sees it only if it is exported.
type Named struct {
	Study string `path:"study" doc:"The study's name"`
}

// summary leaves out the study file's text, whose command and env may hold secrets.
type summary struct {
	Name       string             `json:"name"`
	Objectives []string           `json:"objectives"`
	Parameters []string           `json:"parameters"`
	Trials     map[lode.State]int `json:"trials" doc:"How many trials are in each state"`
}

func summarize(ctx context.Context, stored located) (described summary, err error) {
	described = summary{stored.key, []string{}, parameterNames(stored.Space), map[lode.State]int{}}
	for _, objective := range stored.Objectives {
		described.Objectives = append(described.Objectives, objective.Name)
	}
	if stored.db != nil {
		described.Trials, err = stored.db.Census(ctx, stored.ID)
	}
	return described, err
}

func parameterNames(space lode.Space) []string {
	names := make([]string, len(space))
	for i, parameter := range space {
		names[i] = parameter.Name
	}
	return names
}

// page is a part of a list.
type page[T any] struct {
	Link string `header:"Link" doc:"With rel=\"next\", the next page; absent on the last"`
	Body []T
}

func nextLink(query url.Values) string { return fmt.Sprintf(`<?%s>; rel="next"`, query.Encode()) }

func (s *Server) listStudies(ctx context.Context, in *struct {
	After string `query:"after" doc:"Start after the study of this name"`
	Limit int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
},
) (*page[summary], error) {
	studies, err := s.catalog.storage.list(ctx, in.After, in.Limit+1)
	if err != nil {
		return nil, err
	}
	out := &page[summary]{Body: make([]summary, min(len(studies), in.Limit))}
	for i := range out.Body {
		if out.Body[i], err = summarize(ctx, studies[i]); err != nil {
			return nil, err
		}
	}
	if len(studies) > in.Limit {
		out.Link = nextLink(url.Values{"after": {studies[in.Limit-1].key}, "limit": {fmt.Sprint(in.Limit)}})
	}
	return out, nil
}

func (s *Server) getStudy(ctx context.Context, in *Named) (*answer[summary], error) {
	e, err := s.catalog.find(ctx, in.Study)
	if err != nil {
		return nil, err
	}
	stored := e.stored
	stored.Space, stored.Objectives = e.file.Space, e.file.Options.Objectives
	described, err := summarize(ctx, stored)
	return &answer[summary]{described}, err
}

// definition is a study file in JSON. It is kept as text, since the order of its parameters counts.
type definition struct {
	name, text string
	keys       map[string]json.RawMessage
}

func (d *definition) UnmarshalJSON(data []byte) error {
	var compact bytes.Buffer
	err := errors.Join(json.Compact(&compact, data), json.Unmarshal(data, &d.keys), json.Unmarshal(d.keys["name"], &d.name))
	d.text = compact.String()
	return err
}

// Schema leaves the checking of all but the name to the reader of study files.
func (definition) Schema(huma.Registry) *huma.Schema {
	objectives := &huma.Schema{Description: "A result's name, or a list of them"}
	return &huma.Schema{
		Type: huma.TypeObject, Required: []string{"name"}, AdditionalProperties: true,
		Description: "A study file, without candidates and the keys that are for `lode run`",
		Properties: map[string]*huma.Schema{
			"name":     {Type: huma.TypeString, MinLength: new(1), MaxLength: new(longestName)},
			"minimize": objectives, "maximize": objectives, "explore": objectives,
			"parameters": {Type: huma.TypeObject, AdditionalProperties: true, Description: `By name, such as {"rate": {"min": 0, "max": 1}}`},
		},
	}
}

func (d definition) parse() (studyfile.Study, error) {
	if _, named := d.keys["candidates"]; named {
		return studyfile.Study{}, refusal(http.StatusUnprocessableEntity, "body.candidates", "the server reads no file; list each parameter's values instead")
	}
	if key := runningKeyOf(slices.Collect(maps.Keys(d.keys))); key != "" {
		return studyfile.Study{}, refusal(http.StatusUnprocessableEntity, "body."+key, noCommand)
	}
	if err := checkName(d.name); err != nil {
		return studyfile.Study{}, refusal(http.StatusUnprocessableEntity, "body.name", err.Error())
	}
	file, err := studyfile.Parse(d.name, d.text, nil)
	if file.Unread != nil {
		err = &lode.InputError{Path: file.Unread[0], Reason: "the server reads no file; give the descriptors or the trials themselves in its place"}
	}
	if len(file.Patterns) > 0 {
		err = &lode.InputError{Path: []string{"results"}, Reason: noCommand}
	}
	return file, inBody(err, 0)
}

func (s *Server) createStudy(ctx context.Context, in *struct{ Body definition }) (*answer[summary], error) {
	file, err := fitted(ctx, s, lane{in.Body.text, "check"}, in.Body.parse)
	if err != nil {
		return nil, err
	}
	stored, _, err := s.store(ctx, file, nil)
	if err != nil {
		return nil, err
	}
	described, err := summarize(ctx, stored)
	return &answer[summary]{described}, err
}

// store creates a study, unless the client has left or the same one is there.
func (s *Server) store(ctx context.Context, file studyfile.Study, tables store.Files) (stored located, created bool, err error) {
	stored.key = file.Name
	stored.db, err = s.catalog.storage.forNew(ctx, file.Name)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		stored.Study, created, err = stored.db.Create(ctx, study.DefinitionOf(file).ToStore(), tables)
	}
	if err == nil && stored.Source != file.Source && !sameJSON(stored.Source, file.Source) {
		err = nameTaken(file.Name)
	}
	return stored, created, err
}

func nameTaken(name string) error {
	return refusal(http.StatusConflict, "body.name", fmt.Sprintf("there is already a study named %q, with another definition", name))
}

// sameJSON disregards the order of keys, which some clients do not keep.
func sameJSON(a, b string) bool {
	var first, second any
	return json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil && reflect.DeepEqual(first, second)
}
