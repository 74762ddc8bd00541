package spec

import (
	"cmp"
	"strconv"

	"github.com/lode/lode/internal/propose"
)

const mostCandidates = 1_000_000

// Candidates is a pool, with the values of its points exactly as they were given.
type Candidates struct {
	propose.Pool
	numbers []float64 // point after point, as the axes take them
}

// ReadCandidates checks the candidates, and keeps those that are points of the space. It returns nil for a study with none.
func (s *Spec) ReadCandidates() (*Candidates, error) { return s.readCandidates(mostCandidates + 1) }

// CheckCandidates reads the candidates only as far as the first that is a point of the space.
func (s *Spec) CheckCandidates() error {
	_, err := s.readCandidates(1)
	return err
}

func (s *Spec) readCandidates(enough int) (*Candidates, error) {
	if s.Options.Candidates == nil {
		return nil, nil
	}
	pool, count := new(Candidates), 0
	for k, role := range s.roles {
		if role != "" {
			pool.Unlisted = append(pool.Unlisted, k)
		}
	}
	var spare [][]float64
	for params := range s.Options.Candidates {
		if count++; count > mostCandidates {
			return nil, Place{"candidates"}.Errorf("are more than the limit of %d", mostCandidates)
		}
		at := Place{"candidates", strconv.Itoa(count - 1)}
		if len(spare) == 0 {
			spare = s.Axes.NewPoints(min(enough, 1024))
		}
		x := spare[0]
		_, wrongValue := s.Encode(at, x, params)
		noise, wrongNoise := s.Outcomes[0].StatedNoise(at, params)
		if err := cmp.Or(wrongValue, wrongNoise); err != nil {
			return nil, err
		}
		for _, k := range pool.Unlisted {
			if _, listed := params[s.Names[k]]; listed {
				return nil, at.In(s.Names[k]).Errorf("has a role, and candidates list only the parameters that have none")
			}
			x[k] = 0
		}
		if s.disallowed(x, params) != "" || !s.mayHold(x, params) || !pool.Add(x, noise) {
			continue
		}
		spare = spare[1:]
		for k, name := range s.Names {
			pool.numbers = append(pool.numbers, s.number(k, params[name]))
		}
		if len(pool.numbers) == enough*len(x) {
			break
		}
	}
	if len(pool.numbers) == 0 {
		return nil, Place{"candidates"}.Errorf("none of the %d lies within the parameters' bounds, steps, values and constraints", count)
	}
	return pool, nil
}

// Decode returns the values at coordinates that the engine chose. The pool may be nil.
func (c *Codec) Decode(x []float64, pool *Candidates) Params {
	row, found := 0, false
	if pool != nil {
		row, found = pool.Row(x)
	}
	params := make(Params, len(x))
	for k, name := range c.Names {
		if found && c.roles[k] == "" {
			params[name] = c.value(k, pool.numbers[row*len(x)+k])
		} else {
			params[name] = c.value(k, c.Axes[k].Decode(x[k]))
		}
	}
	return c.active(x, params)
}
