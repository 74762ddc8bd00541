package cli

import (
	"context"

	"github.com/lode/lode/internal/app/study"
)

// withGiven adds the flag that gives today's context.
func (s *source) withGiven() *source {
	s.flags.StringArrayVar(&s.given, "given", nil, "today's value of a context parameter, as `NAME=VALUE` (default the latest trial's); may be repeated")
	return s
}

// withWhere adds the flag that narrows the space for one call.
func (s *source) withWhere() *source {
	s.flags.StringArrayVar(&s.where, "where", nil, "a further `constraint` for this call alone; may be repeated")
	return s
}

// showContext says where each value of the context that was not given comes from.
func showContext(ctx context.Context, out *console, opened *study.Study) error {
	today, err := study.WithHistory(ctx, opened, (*study.History).Today)
	for _, note := range today.Notes {
		out.notice("note: " + note)
	}
	return err
}
