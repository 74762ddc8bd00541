package cli

import (
	"context"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/table"
)

const maxDraws = 10_000

// sampling is one call of `lode sample`.
type sampling struct {
	out   *console
	count int
	at    string
}

func newSample(out *console) *cobra.Command {
	s := &sampling{out: out}
	command := &cobra.Command{
		Use:   "sample STUDY [RESULTS]",
		Short: "Draw where the optimum may lie, or what the results may be",
		Long: `Draw functions that agree with the results so far, and print the best point of each and
its value, as CSV. How they scatter shows what is still unknown of the optimum.

With --at, print instead each function's value at every row of POINTS. Values have no noise.`,
		Example: `  lode sample study.yaml -n 100
  lode sample study.yaml results.csv -n 20 --at points.csv --json`,
		PreRunE: func(*cobra.Command, []string) error { return checkRange("-n", s.count, 1, maxDraws) },
	}
	command.Flags().IntVarP(&s.count, "count", "n", 1, "how many functions")
	command.Flags().StringVar(&s.at, "at", "", "a `table` of points, with a column for each parameter")
	return newSource(command, out).withGiven().asQuery(command, s.print)
}

func (s *sampling) draw(ctx context.Context, file studyfile.Study, opened *study.Study) ([]lode.Draw, error) {
	if s.at == "" {
		return opened.SampleOptimum(ctx, s.count)
	}
	points, err := table.ReadPoints(s.at, file.Space, objectiveOf(file))
	if err != nil {
		return nil, err
	}
	return opened.SampleAt(ctx, s.count, points)
}

func (s *sampling) print(ctx context.Context, file studyfile.Study, opened *study.Study) error {
	draws, err := s.draw(ctx, file, opened)
	if err != nil {
		return err
	}
	if s.out.json {
		return writeJSONList(s.out, draws)
	}
	names, objective := parameterNames(file.Space), objectiveOf(file)
	rows := make([][]string, len(draws))
	for i, draw := range draws {
		value := lode.Number(draw.Drawn[objective]).String()
		rows[i] = slices.Concat([]string{strconv.Itoa(draw.Number)}, pointCells(names, draw.Params), []string{value})
	}
	// Under the objective's own name, a drawn value would read back as a result.
	return s.out.csv(slices.Concat([]string{"lode_draw"}, names, []string{"lode_drawn"}), rows)
}
