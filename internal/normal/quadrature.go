package normal

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

// Quantile returns Φ⁻¹(p). It is accurate to 1e-6 for p at least 1e-10 from 0 and 1.
func Quantile(p float64) float64 { return math.Sqrt2 * math.Erfinv(2*p-1) }

// Node is one term of a quadrature rule: E g(Z) ≈ Σ Weight g(Z).
type Node struct{ Z, Weight float64 }

// Hermite returns the Gauss–Hermite rule with that many nodes, which is exact for polynomials of
// degree below twice the count, less the nodes that weigh under leastWeight. The weights sum to 1.
func Hermite(count int, leastWeight float64) (nodes []Node) {
	locations, weights := make([]float64, count), make([]float64, count)
	quad.Hermite{}.FixedLocations(locations, weights, math.Inf(-1), math.Inf(1))
	total := 0.0
	for j, weight := range weights {
		if weight/math.SqrtPi >= leastWeight {
			nodes = append(nodes, Node{math.Sqrt2 * locations[j], weight})
			total += weight
		}
	}
	for j := range nodes {
		nodes[j].Weight /= total
	}
	return nodes
}
