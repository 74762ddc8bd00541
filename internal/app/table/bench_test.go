package table

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lode/lode"
)

var wideSpace = func() lode.Space {
	space := lode.Space{lode.Categories("solvent", "DMF", "Éther")}
	for i := range 9 {
		space = append(space, lode.Real(fmt.Sprint("x", i+1), 0, 20))
	}
	return space
}()

func randomTable(b *testing.B, rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("solvent,x1,x2,x3,x4,x5,x6,x7,x8,x9,yield\n")
	for range rows {
		text.WriteString([]string{"DMF", "Éther"}[random.IntN(2)])
		for range len(wideSpace) - 1 {
			fmt.Fprintf(&text, ",%.3f", 20*random.Float64())
		}
		fmt.Fprintf(&text, ",%g\n", random.Float64())
	}
	return write(b, "r.csv", text.String())
}

func benchmarkRows(b *testing.B, rows int, read func() error) {
	b.ReportAllocs()
	for b.Loop() {
		check(b, read())
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
}

// Reading is linear if ns/row stays level.
func BenchmarkRead(b *testing.B) {
	for _, rows := range []int{50, 10_000, 100_000, maxRows} {
		b.Run(fmt.Sprintf("results/%d", rows), func(b *testing.B) {
			path := randomTable(b, rows)
			benchmarkRows(b, rows, func() error { _, err := ReadResults(path, wideSpace, only("yield")); return err })
		})
		b.Run(fmt.Sprintf("pool/%d", rows), func(b *testing.B) {
			path, names := randomTable(b, rows), queryFor(wideSpace, Measures{}).parameters
			benchmarkRows(b, rows, func() error { _, err := ReadPoolColumns(path, names, "yield"); return err })
		})
	}
	for _, rows := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("xlsx/%d", rows), func(b *testing.B) {
			trials, err := ReadResults(randomTable(b, rows), wideSpace, only("yield"))
			check(b, err)
			path := filepath.Join(b.TempDir(), "r.xlsx")
			check(b, Export(path, wideSpace, only("yield"), trials))
			benchmarkRows(b, rows, func() error { _, err := ReadResults(path, wideSpace, only("yield")); return err })
		})
	}
}
