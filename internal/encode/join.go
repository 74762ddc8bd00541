package encode

// Join returns the Encoder that derives the features of first, and then those of second. Either may be nil.
func Join(first, second Encoder) Encoder {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	default:
		return joined{first, second}
	}
}

type joined struct{ first, second Encoder }

func (j joined) Width() int { return j.first.Width() + j.second.Width() }

func (j joined) Derive(features, x []float64) {
	j.first.Derive(features[:j.first.Width()], x)
	j.second.Derive(features[j.first.Width():], x)
}

func (j joined) AddSlope(gradient, x, weights []float64) {
	j.first.AddSlope(gradient, x, weights[:j.first.Width()])
	j.second.AddSlope(gradient, x, weights[j.first.Width():])
}
