package table

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

func randomTable(b *testing.B, rows int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("temp,cycles,solvent,yield\n")
	for range rows {
		fmt.Fprintf(&text, "%.1f,%d,%s,%g\n", 200*random.Float64(), random.IntN(50), []string{"DMF", "Éther"}[random.IntN(2)], random.Float64())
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
	for _, rows := range []int{1000, 100_000, maxRows} {
		path := randomTable(b, rows)
		b.Run(fmt.Sprintf("results/%d", rows), func(b *testing.B) {
			benchmarkRows(b, rows, func() error { _, err := ReadResults(path, labSpace, "yield"); return err })
		})
		b.Run(fmt.Sprintf("pool/%d", rows), func(b *testing.B) {
			names := queryFor(labSpace, "").parameters
			benchmarkRows(b, rows, func() error { _, err := ReadPoolColumns(path, names, "yield"); return err })
		})
	}
	for _, rows := range []int{1000, 100_000} {
		b.Run(fmt.Sprintf("xlsx/%d", rows), func(b *testing.B) {
			trials, err := ReadResults(randomTable(b, rows), labSpace, "yield")
			check(b, err)
			path := filepath.Join(b.TempDir(), "r.xlsx")
			check(b, Export(path, labSpace, "yield", trials))
			benchmarkRows(b, rows, func() error { _, err := ReadResults(path, labSpace, "yield"); return err })
		})
	}
}
