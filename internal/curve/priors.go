package curve

// The priors of the regression. They were chosen on learning curves of translation models and on made-up ones.
const (
	// trendKept is the share of a curve's trend that is expected to come true, and trendSpread the deviation of that share.
	trendKept, trendSpread = 0.4, 0.3
	// leadSpread is the deviation of the share of a lead that lasts.
	leadSpread = 0.3
	// One curve strays from those shares by these, and one that is gathering pace by much more.
	ownTrendSpread, ownLeadSpread, gatheringSpread = 0.15, 0.15, 0.8
	// settingsShare is how much of the scatter is a smooth function of the settings, whose length scale is settingsLength √d.
	settingsShare, settingsLength = 0.6, 0.6
	// These scale the bound on an estimate's noise: see [Search.Estimates]. A run at a low fidelity has no slope to vouch for it.
	prunedRankDoubt, lowRankDoubt = 0.1, 2.0
	// restingGain is how much of an active curve's change one that has levelled off may still make.
	restingGain = 0.1
	// wakingChance is the prior probability that such a curve changes as much as any other, as when the learning rate drops.
	wakingChance = 0.4
	// convergingChance is the prior probability that early leads say nothing, as when slow starters catch up.
	convergingChance = 0.25
)

// scatters are the values that the scatter may take, each with its prior probability.
var scatters = [...]struct{ value, prior float64 }{{0.03, 0.05}, {0.08, 0.2}, {0.18, 0.4}, {0.4, 0.25}, {0.9, 0.1}}

// hypothesis is one setting of the hyperparameters. The evidence weighs them.
type hypothesis struct {
	// converging says that a lead counts only as far as a curve has levelled off.
	converging bool
	// resting is the gain of a curve that has levelled off.
	resting float64
	// scatter is the deviation of what neither level nor slope explains, as a share of the size of the change to come.
	scatter float64
	prior   float64
}

// hypotheses returns them all, given the probability that curves converge.
func hypotheses(converging float64) (all []hypothesis) {
	for _, s := range scatters {
		all = append(all,
			hypothesis{false, restingGain, s.value, s.prior * (1 - converging) * (1 - wakingChance)},
			hypothesis{false, 1, s.value, s.prior * (1 - converging) * wakingChance},
			hypothesis{true, restingGain, s.value, s.prior * converging})
	}
	return all
}

// gain is the factor on all the change that a curve's own slope does not explain.
func (h hypothesis) gain(p *peer) float64 { return h.resting + (1-h.resting)*p.activity }

// keeps is the factor on a curve's lead and trend.
func (h hypothesis) keeps(p *peer) float64 {
	if h.converging {
		return 1 - p.activity
	}
	return 1
}
