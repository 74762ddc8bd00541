package stdio

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"testing"
)

// BenchmarkAskAndTell times what the process spends on a trial that needs no model.
func BenchmarkAskAndTell(b *testing.B) {
	s := &session{life: context.WithoutCancel(b.Context()), notice: func(string) {}, out: io.Discard}
	post := func(path, body string) {
		if status, reply := s.answer(b.Context(), request{Method: http.MethodPost, Path: path, Body: json.RawMessage(body)}); status != http.StatusOK {
			b.Fatalf("%s: %s", path, reply)
		}
	}
	post("/open", `{"folder": ".", "on_edit": "refuse", "source": "{minimize: loss, policy: random, parameters: {a: {min: 0, max: 1}, b: {min: 0, max: 1}}}"}`)
	for number := 0; b.Loop(); number++ {
		post("/v1/studies/study/ask", `{}`)
		post("/v1/studies/study/tell", fmt.Sprintf(`{"number": %d, "results": {"loss": 0.5}}`, number))
	}
	if err := s.opened.Load().close(); err != nil {
		b.Fatal(err)
	}
}
