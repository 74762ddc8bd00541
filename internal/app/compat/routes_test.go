//go:build compat

package compat

import (
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// conversation calls every route, and earns each kind of refusal that a client may act on.
var conversation = []struct{ method, path, body string }{
	{"GET", "/v1/health", ""},
	{"POST", "/v1/studies", `{"name": "s", "maximize": "y", "seed": 1, "constraints": ["m <= 5"], "parameters": {"x": {"min": 0, "max": 1}, "c": {"values": ["a", "b"]}}}`},
	{"POST", "/v1/studies", `{"name": "s", "minimize": "z", "parameters": {"x": {"min": 0, "max": 1}}}`},
	{"GET", "/v1/studies/s/best", ""},
	{"POST", "/v1/studies/s/ask", `{"count": 3, "key": "k", "same": ["c"], "within_budget": true}`},
	{"POST", "/v1/studies/s/ask", `{"count": 1001}`},
	{"POST", "/v1/studies/s/tell", `{"number": 0, "results": {"y": 1, "m": 1}}`},
	{"POST", "/v1/studies/s/tell", `{"number": 0, "results": {"y": 2, "m": 1}}`},
	{"POST", "/v1/studies/s/tell", `{"number": 0, "results": {"y": 2, "m": 1}, "correct": true}`},
	{"POST", "/v1/studies/s/tell", `{"number": 1, "state": "failed", "reason": "spilt"}`},
	{"POST", "/v1/studies/s/tell", `{"number": 2, "state": "canceled"}`},
	{"POST", "/v1/studies/s/tell", `{"number": 9, "state": "canceled"}`},
	{"POST", "/v1/studies/s/import", `[{"params": {"x": 0.1, "c": "a"}, "results": {"y": 1, "m": 2}}, {"params": {"x": 0.9, "c": "b"}, "results": {"y": 3, "m": 1.5}}]`},
	{"POST", "/v1/studies/s/predict", `[{"x": 0.3, "c": "a"}]`},
	{"GET", "/v1/studies?after=a&limit=1", ""},
	{"GET", "/v1/studies/s", ""},
	{"GET", "/v1/studies/none", ""},
	{"GET", "/v1/studies/s/trials?from=0&limit=2", ""},
	{"GET", "/v1/studies/s/best", ""},
	{"GET", "/v1/studies/s/front", ""},
}

// routes lists what the OpenAPI document declares, and the status and the fields of each answer in the conversation.
func routes(t *testing.T, v version) facts {
	server := exec.Command(v.binary, "serve", "--db", "served.db", "--listen", "127.0.0.1:0", "--json")
	server.Dir = t.TempDir()
	stdout, err := server.StdoutPipe()
	check(t, err)
	check(t, server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }() // Wait reports the kill.
	var address struct{ URL string }
	check(t, json.NewDecoder(stdout).Decode(&address))

	found := facts{}
	call := func(method, path, body string) []byte {
		request, err := http.NewRequest(method, strings.TrimSuffix(address.URL, "/")+path, strings.NewReader(body))
		check(t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		check(t, err)
		answer, err := io.ReadAll(response.Body)
		check(t, err)
		check(t, response.Body.Close())
		found.add("%s %s %s: status %d, Link %q", method, path, body, response.StatusCode, response.Header.Get("Link"))
		return answer
	}
	for _, request := range conversation {
		found.addFields(t, request.method+" "+request.path+" "+request.body, call(request.method, request.path, request.body))
	}
	call("GET", "/v1/openapi-3.0.json", "")
	var document openAPI
	check(t, json.Unmarshal(call("GET", "/v1/openapi.json", ""), &document))
	document.addTo(found)
	return found
}

type openAPI struct {
	Paths map[string]map[string]struct {
		OperationID string
		Parameters  []struct{ Name, In string }
		RequestBody content
		Responses   map[string]content
	}
	Components struct{ Schemas map[string]schema }
}

type content struct {
	Content map[string]struct{ Schema schema }
}

type schema struct {
	Ref                  string `json:"$ref"`
	Type                 json.RawMessage
	Enum, Required       []string
	OneOf                []schema
	Items                *schema
	Properties           map[string]schema
	AdditionalProperties json.RawMessage
}

func (d openAPI) addTo(found facts) {
	for path, methods := range d.Paths {
		for method, operation := range methods {
			route := method + " " + path
			found.add("%s is named %s", route, operation.OperationID)
			for _, parameter := range operation.Parameters {
				found.add("%s takes %s in the %s", route, parameter.Name, parameter.In)
			}
			for _, body := range operation.RequestBody.Content {
				d.addSchema(found, route+" takes body", body.Schema, true)
			}
			for status, response := range operation.Responses {
				for _, body := range response.Content {
					d.addSchema(found, route+" gives "+status+" body", body.Schema, false)
				}
			}
		}
	}
}

// addSchema adds a schema's fields. A request may not need more of them than it did, nor an answer promise fewer.
func (d openAPI) addSchema(found facts, path string, s schema, request bool) {
	if s.Ref != "" {
		s = d.Components.Schemas[strings.TrimPrefix(s.Ref, "#/components/schemas/")]
	}
	found.add("%s exists", path)
	for kind := range strings.FieldsFuncSeq(string(s.Type), func(r rune) bool { return r < 'a' || r > 'z' }) {
		found.add("%s may be of type %s", path, kind)
	}
	for _, value := range s.Enum {
		found.add("%s may be %q", path, value)
	}
	for _, alternative := range s.OneOf {
		d.addSchema(found, path, alternative, request)
	}
	if s.Items != nil {
		d.addSchema(found, path+"[]", *s.Items, request)
	}
	if values := (schema{}); json.Unmarshal(s.AdditionalProperties, &values) == nil { // It is false for a closed object.
		d.addSchema(found, path+".*", values, request)
	}
	for name, property := range s.Properties {
		if required := slices.Contains(s.Required, name); required != request {
			found.add("%s.%s is required: %t", path, name, required)
		}
		d.addSchema(found, path+"."+name, property, request)
	}
}
