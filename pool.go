package lode

import (
	"cmp"
	"iter"
	"strconv"

	"github.com/lode/lode/internal/propose"
	"github.com/lode/lode/internal/spec"
)

const mostCandidates = 1_000_000

// candidates is a pool, with the values of its points exactly as they were given.
type candidates struct {
	propose.Pool
	numbers []float64 // point after point, as the axes take them
}

// readCandidates checks the candidates, and keeps those that are points of the space.
func readCandidates(all iter.Seq[Params], c *spec.Codec, objective spec.Outcome) (*candidates, error) {
	pool, count := new(candidates), 0
	var spare [][]float64
	for params := range all {
		if count++; count > mostCandidates {
			return nil, place{"candidates"}.Errorf("are more than the limit of %d", mostCandidates)
		}
		at := place{"candidates", strconv.Itoa(count - 1)}
		if len(spare) == 0 {
			spare = c.Axes.NewPoints(1024)
		}
		x := spare[0]
		_, wrongValue := c.Encode(at, x, params)
		noise, wrongNoise := objective.StatedNoise(at, params)
		if err := cmp.Or(wrongValue, wrongNoise); err != nil {
			return nil, err
		}
		if c.Disallowed(x, params) == "" && c.Region.Holds(x) && pool.Add(x, noise) {
			spare = spare[1:]
			for k, name := range c.Names {
				pool.numbers = append(pool.numbers, c.Number(k, params[name]))
			}
		}
	}
	if len(pool.numbers) == 0 {
		return nil, place{"candidates"}.Errorf("none of the %d lies within the parameters' bounds, steps, values and constraints", count)
	}
	return pool, nil
}

// decode returns the values at coordinates that the engine chose.
func (o *Optimizer) decode(x []float64) Params {
	row, found := o.problem.Pool.Row(x)
	params := make(Params, len(x))
	for k, name := range o.codec.Names {
		if found {
			params[name] = o.codec.Value(k, o.candidates.numbers[row*len(x)+k])
		} else {
			params[name] = o.codec.Value(k, o.codec.Axes[k].Decode(x[k]))
		}
	}
	return o.codec.Active(x, params)
}
