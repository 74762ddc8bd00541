package curve

import (
	"math"
	"slices"
)

// A regression has at most mostPeers, which bounds its work. Neither kind of curve may take all the places.
const mostPeers, mostComplete, mostUnfinished = 32, 24, 24

// peer is a curve as a regression sees it.
type peer struct {
	*trace
	state
	// lead is the level less the center, and trend the change to the end if the slope holds.
	lead, trend float64
}

// cohort is the curves that went on from one time, and the sizes that the priors go by.
type cohort struct {
	time  float64
	peers []peer
	// left is the time that the complete ones usually had still to go, and center their usual level.
	left, center float64
	// spread is the deviation of all curves' levels, and size that of the change to come.
	spread, size float64
	// reach falls from 1 to 0 over the last two thirds of the work, as less time is left for a lead to change.
	reach float64
	// shift is the change to expect if the peers' levels do not tell it.
	shift float64
}

// leastSize keeps covariances regular where all curves are flat and equal.
const leastSize = 1e-6

func (m *model) cohortAt(time float64) (c cohort) {
	c.time, c.reach = time, 1
	var ends, centers []float64
	for _, i := range m.peers {
		t := &m.traces[i]
		if len(c.peers) == mostPeers || !t.complete && len(ends) == 0 {
			break
		}
		if t.end() <= time || t.complete && len(ends) == mostComplete {
			continue
		}
		if s, known := t.stateAt(time, m.noise); known {
			if c.peers = append(c.peers, peer{trace: t, state: s}); t.complete {
				ends, centers = append(ends, t.end()), append(centers, s.level)
			}
		}
	}
	if time == unstarted {
		c.sizeByFinals()
		return c
	}
	levels, finals := m.levelsAt(time)
	middle := median(levels)
	for i, level := range levels {
		levels[i] = math.Abs(level - middle)
	}
	c.spread, c.center = median(levels)/medianSize, middle
	if len(ends) > 0 {
		c.left, c.center = median(ends)-time, median(centers)
		c.reach = math.Sqrt(min(c.left, 1))
	} else if len(finals) > 0 {
		c.shift = median(finals) - middle
	}
	variance := square(c.shift) + square(c.reach*c.spread/2) + square(leastSize)
	for i, p := range c.peers {
		if c.peers[i] = c.describe(p.trace, p.state); p.complete {
			variance += square(p.final-p.level) / float64(len(ends))
		}
	}
	c.size = math.Sqrt(variance)
	return c
}

// levelsAt returns each curve's first report from a time on, unless that is its final value, and all final values.
func (m *model) levelsAt(time float64) (levels, finals []float64) {
	for i := range m.traces {
		t := &m.traces[i]
		if n, _ := slices.BinarySearch(t.times, time); n < t.reports() {
			levels = append(levels, t.z[n])
		}
		if t.complete {
			finals = append(finals, t.final)
		}
	}
	return levels, finals
}

// sizeByFinals is for when there is no report to go by: every curve then stands at the middle of the final values.
func (c *cohort) sizeByFinals() {
	finals := make([]float64, len(c.peers))
	for i, p := range c.peers {
		finals[i] = p.final
	}
	if c.shift, c.size = median(finals), 1; len(finals) > 1 {
		variance := square(leastSize)
		for _, final := range finals {
			variance += square(final-c.shift) / float64(len(finals))
		}
		c.size = 2 * math.Sqrt(variance) // the likeliest scatters are under a half
	}
}

func (c *cohort) describe(t *trace, s state) peer {
	p := peer{trace: t, state: s, lead: s.level - c.center}
	if size := square(s.slope); size > 0 { // A slope of two standard errors counts for half.
		p.trend = c.left * s.slope * s.activity * size / (size + 4*s.slopeVariance)
	}
	return p
}
