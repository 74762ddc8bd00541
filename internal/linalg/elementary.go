package linalg

import "math"

// Scale computes dst = alpha x.
func Scale(dst []float64, alpha float64, x []float64) {
	for j := range dst {
		dst[j] = alpha * x[j]
	}
}

// Cos computes dst[j] = cos(x[j]).
func Cos(dst, x []float64) {
	for j := range dst {
		dst[j] = math.Cos(x[j])
	}
}

// Sin computes dst[j] = sin(x[j]).
func Sin(dst, x []float64) {
	for j := range dst {
		dst[j] = math.Sin(x[j])
	}
}

// Matern computes the unit-variance covariance k[j] at the squared distance r2[j] and, unless
// slope is nil, slope[j] = dk/d(r2). Order 1, 3 or 5 is twice the smoothness; 0 is exp(-r2/2).
func Matern(k, slope, r2 []float64, order int) {
	for j := range k {
		s := math.Sqrt(float64(order) * r2[j])
		if order == 0 {
			s = r2[j] / 2
		}
		var value, derivative float64
		if s <= 300 {
			e := math.Exp(-s)
			switch order {
			case 0:
				value, derivative = e, -e/2
			case 1:
				if value = e; s > 0 {
					derivative = -e / (2 * s)
				}
			case 3:
				value, derivative = (1+s)*e, -1.5*e
			case 5:
				value, derivative = (1+s+s*s/3)*e, -5.0/6*(1+s)*e
			}
		}
		k[j] = value
		if slope != nil {
			slope[j] = derivative
		}
	}
}
