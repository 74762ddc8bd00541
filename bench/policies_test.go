package bench

import (
	"strings"
	"testing"

	"github.com/lode/lode"
)

// BenchmarkPolicy goes from 100 bare trials in 6 dimensions to a suggestion. It takes
// a new seed for each round, so give it a count, such as -benchtime 10x.
func BenchmarkPolicy(b *testing.B) {
	const policies = `ei ei-best-observed ei-best-mean ei-reinterpolated ei-marginalized ei-augmented pi ucb mean kg kgcp
		mes opes pes thompson thompson:spectral thompson:exhaustive thompson:on-demand lookahead lipschitz`
	for label := range strings.FieldsSeq(policies) {
		name, method, _ := strings.Cut(label, ":")
		b.Run(label, func(b *testing.B) {
			for seed := range b.N {
				b.StopTimer()
				h := newHistory(b, 100, 6, seed)
				b.StartTimer()
				optimizer, err := lode.New(h.space, lode.Options{Policy: lode.Policy{Name: name, Method: method}})
				if err == nil {
					err = optimizer.Add(h.trials...)
				}
				if err == nil {
					_, err = optimizer.Ask(b.Context())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
