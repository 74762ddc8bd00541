package server

import (
	"cmp"
	"encoding/json"

	"github.com/danielgtaylor/huma/v2"

	"github.com/lode/lode/internal/spec"
)

// writeReals has an answer about a study spell its real parameters as reals.
func (s *Server) writeReals(ctx huma.Context, _ string, body any) (any, error) {
	reals := s.catalog.reals(ctx.Param("study"))
	if len(reals) == 0 {
		return body, nil
	}
	text, err := json.Marshal(body)
	return json.RawMessage(reals.InDocument(text)), err
}

// reals returns those of a study that has just been used.
func (c *catalog) reals(name string) spec.Reals {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if e := cmp.Or(c.only, c.open[name]); e != nil {
		return e.file.Reals
	}
	return nil
}
