package gp

// likelihood is how outcomes that are not normal readings depend on the function.
// Expectation propagation (Minka 2001) stands a site in for each: a reading with normal noise.
type likelihood interface {
	// tilt returns the first derivative, and minus the second, of the log probability of outcome i in the mean
	// of its cavity: the belief about the function there that the other sites give.
	tilt(i int, mean, variance float64) (slope, curvature float64)
	// learn updates the likelihood's own parameters, after a tilt of every outcome.
	learn()
}

// vague is the noise variance of a site that says nothing.
const vague = 1e4

// propagate moves each site part of the way to the one that gives the belief the mean
// and variance that its outcome would. It follows a call of logDensity with a gradient.
func (e *evidence) propagate(l likelihood) {
	const damping = 0.5 // all sites move at once, and whole steps would overshoot
	for i, alpha := range e.alpha {
		precision := alpha*alpha - e.a.At(i, i) // of A⁻¹, from W
		mean, variance := e.z[i]-alpha/precision, max(1/precision-e.known[i], leastJitter)
		slope, curvature := l.tilt(i, mean, variance)
		curvature = min(max(curvature, 1/vague), 1/(variance+leastJitter))
		noise, reading := min(1/curvature-variance, vague), mean+slope/curvature
		before, after := (1-damping)/e.known[i], damping/noise
		e.z[i], e.known[i] = (before*e.z[i]+after*reading)/(before+after), 1/(before+after)
	}
	l.learn()
}
