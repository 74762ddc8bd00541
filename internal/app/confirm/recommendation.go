package confirm

import "github.com/lode/lode"

// Recommendation is the JSON of the best trial, with what fresh runs have shown of it.
type Recommendation struct {
	lode.Trial
	// Gain is that of the first objective, and Gains, with several, that of each.
	Gain  *Gain           `json:"gain,omitempty"`
	Gains map[string]Gain `json:"gains,omitempty"`
	// WorkloadGains is by workload and then objective. Worse names the workloads on which the baseline is better.
	WorkloadGains map[string]map[string]Gain `json:"workload_gains,omitempty"`
	Worse         []string                   `json:"worse,omitempty"`
}

// Recommend returns the recommendation of the trial that was compared.
func (c Comparison) Recommend(best lode.Trial, firstObjective string) Recommendation {
	r := Recommendation{Trial: best, Worse: c.Worse(), WorkloadGains: map[string]map[string]Gain{}}
	for _, on := range c.Workloads {
		r.WorkloadGains[on.Workload] = on.Gains
	}
	if gain, confirmed := c.Gains[firstObjective]; confirmed {
		r.Gain = &gain
	}
	if len(c.Gains) > 1 {
		r.Gains = c.Gains
	}
	return r
}
