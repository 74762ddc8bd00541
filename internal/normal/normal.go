// Package normal has the standard normal distribution's functions, accurate far into the tails.
// With density φ and distribution Φ, h(z) = φ(z) + zΦ(z) = E max(z+Z, 0).
package normal

import "math"

// tailStart is where φ + zΦ starts to cancel, and a continued fraction takes over.
const tailStart = -4

const logSqrt2Pi = 0.9189385332046727417803297364056176

// PDF returns φ(z).
func PDF(z float64) float64 { return math.Exp(LogPDF(z)) }

// LogPDF returns log φ(z).
func LogPDF(z float64) float64 { return -z*z/2 - logSqrt2Pi }

// CDF returns Φ(z).
func CDF(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// tail returns w = h/Φ at z = -t, for t ≥ 4, as 1/(t + 2/(t + 3/(t + ...))).
// The fraction converges faster as t grows: 40 terms at 4, and 6 far out, reach rounding error.
func tail(t float64) (w float64) {
	for j := math.Floor(6 + 136/t); j >= 1; j-- {
		w = j / (t + w)
	}
	return w
}

// LogCDF returns log Φ(z), its derivative r = φ/Φ, and v = r(z+r) = -r', which is the share
// of its variance that a normal loses when cut off above z.
func LogCDF(z float64) (logCDF, r, v float64) {
	if z > tailStart {
		cdf := CDF(z)
		r = PDF(z) / cdf
		return math.Log(cdf), r, r * (z + r)
	}
	w := tail(-z)
	r = w - z
	return LogPDF(z) - math.Log(r), r, r * w
}

// LogHinge returns log h(z), and the ratios Φ/h and φ/h that its gradients need.
func LogHinge(z float64) (logH, cdfRatio, pdfRatio float64) {
	if z > tailStart {
		pdf, cdf := PDF(z), CDF(z)
		h := pdf + z*cdf
		return math.Log(h), cdf / h, pdf / h
	}
	w := tail(-z)
	return LogPDF(z) + math.Log(w/(w-z)), 1 / w, (w - z) / w
}
