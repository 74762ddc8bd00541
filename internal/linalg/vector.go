package linalg

// Dot returns the sum of x[j] y[j].
func Dot(x, y []float64) float64 { return dot(x, first(y, len(x))) }

// Axpy computes dst += alpha x.
func Axpy(dst []float64, alpha float64, x []float64) { axpy(dst, first(x, len(dst)), alpha) }

// Scale computes dst = alpha x. The two may be the same slice.
func Scale(dst []float64, alpha float64, x []float64) { scale(dst, first(x, len(dst)), alpha) }

// AddProducts computes dst[j] += x[j] y[j].
func AddProducts(dst, x, y []float64) { addProducts(dst, first(x, len(dst)), first(y, len(dst))) }

// Distances computes dst[j] = sum_k weights[k] min((x[k]-points[k][j])^2, caps[k]).
func Distances(dst, x, weights, caps []float64, points Matrix) {
	if d := points.Rows; len(dst) > 0 {
		distances(dst, first(x, d), first(weights, d), first(caps, d), points.block(d, len(dst)), points.Stride)
	}
}

// AddDistanceSums computes dst[k] += sum_j v[j] min((x[k]-points[k][j])^2, caps[k]).
func AddDistanceSums(dst, x, caps, v []float64, points Matrix) {
	if d := points.Rows; len(v) > 0 {
		addDistanceSums(first(dst, d), first(x, d), first(caps, d), v, points.block(d, len(v)), points.Stride)
	}
}

func dotGo(x, y []float64) float64 {
	y = y[:len(x)]
	var s0, s1, s2, s3 float64
	j := 0
	for ; j < len(x)-3; j += 4 {
		s0 += x[j] * y[j]
		s1 += x[j+1] * y[j+1]
		s2 += x[j+2] * y[j+2]
		s3 += x[j+3] * y[j+3]
	}
	for ; j < len(x); j++ {
		s0 += x[j] * y[j]
	}
	return (s0 + s1) + (s2 + s3)
}

func axpyGo(dst, x []float64, alpha float64) {
	for j, v := range x[:len(dst)] {
		dst[j] += alpha * v
	}
}

func scaleGo(dst, x []float64, alpha float64) {
	for j, v := range x[:len(dst)] {
		dst[j] = alpha * v
	}
}

func addProductsGo(dst, x, y []float64) {
	x, y = x[:len(dst)], y[:len(dst)]
	for j := range dst {
		dst[j] += x[j] * y[j]
	}
}

// distancesGo is Distances for the len(x) x len(dst) points in a.
func distancesGo(dst, x, weights, caps, a []float64, stride int) {
	clear(dst)
	for k, center := range x {
		weight, limit := weights[k], caps[k]
		for j, p := range a[k*stride:][:len(dst)] {
			dst[j] += weight * min((center-p)*(center-p), limit)
		}
	}
}

// addDistanceSumsGo is AddDistanceSums for the len(dst) x len(v) points in a.
func addDistanceSumsGo(dst, x, caps, v, a []float64, stride int) {
	for k := range dst {
		center, limit, sum := x[k], caps[k], 0.0
		for j, p := range a[k*stride:][:len(v)] {
			sum += v[j] * min((center-p)*(center-p), limit)
		}
		dst[k] += sum
	}
}
