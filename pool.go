package lode

import (
	"cmp"
	"iter"
	"math"
	"strconv"

	"github.com/lode/lode/internal/propose"
)

const mostCandidates = 1_000_000

// candidates is a pool, with the values of its points exactly as they were given.
type candidates struct {
	propose.Pool
	numbers []float64 // point after point, as the axes take them
}

// readCandidates checks the candidates, and keeps those that are points of the space.
func readCandidates(all iter.Seq[Params], c *codec, objective Objective) (*candidates, error) {
	pool, count := new(candidates), 0
	var spare [][]float64
	for params := range all {
		if count++; count > mostCandidates {
			return nil, place{"candidates"}.Errorf("are more than the limit of %d", mostCandidates)
		}
		at := place{"candidates", strconv.Itoa(count - 1)}
		if len(spare) == 0 {
			spare = c.axes.NewPoints(1024)
		}
		x := spare[0]
		_, wrongValue := c.encode(at, x, params)
		noise, wrongNoise := objective.statedNoise(at, params)
		if err := cmp.Or(wrongValue, wrongNoise); err != nil {
			return nil, err
		}
		if c.stranger(x, params) == "" && c.region.Holds(x) && pool.Add(x, noise) {
			spare = spare[1:]
			for k, name := range c.names {
				pool.numbers = append(pool.numbers, c.number(k, params[name]))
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
	for k, name := range o.codec.names {
		if found {
			params[name] = o.codec.value(k, o.candidates.numbers[row*len(x)+k])
		} else {
			params[name] = o.codec.value(k, o.codec.axes[k].Decode(x[k]))
		}
	}
	return o.codec.active(x, params)
}

// statedNoise returns the noise deviation that a point gives for a measurement there, or NaN.
func (o Objective) statedNoise(at place, params Params) (float64, error) {
	switch stated, given := params[o.noiseName()]; {
	case !given:
		return math.NaN(), nil
	case !stated.IsNumber() || !isFinite(stated.Float()) || stated.Float() < 0:
		return 0, at.In(o.noiseName()).Errorf("must be a standard deviation of 0 or more, not %q", stated)
	default:
		return stated.Float(), nil
	}
}
