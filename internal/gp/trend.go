package gp

// Linear is the Field Offset + Slope·x[Feature].
type Linear struct {
	Feature       int
	Offset, Slope float64
}

// At implements Field.
func (l Linear) At(x []float64) float64 { return l.Offset + l.Slope*x[l.Feature] }

// AddSlope implements Field.
func (l Linear) AddSlope(gradient, _ []float64, weight float64) {
	gradient[l.Feature] += weight * l.Slope
}

// shifted is a Field plus a constant.
type shifted struct {
	Field
	by float64
}

func (s shifted) At(x []float64) float64 { return s.Field.At(x) + s.by }

// priorMean returns the trend, if there is one, plus the constant.
func (e *evidence) priorMean(constant float64) Field {
	if e.trend == nil {
		return Constant(constant)
	}
	return shifted{e.trend, constant}
}
