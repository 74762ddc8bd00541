package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"
)

// timed returns how long a whole lode process takes.
func timed(b *testing.B, args ...string) time.Duration {
	began := time.Now()
	succeed(b, args...)
	return time.Since(began)
}

// BenchmarkImport reports the time a row takes at each size, into a new database and once more.
// "growth" is that time at 100,000 rows over that at 10,000: 1 if import is linear.
func BenchmarkImport(b *testing.B) {
	enterStudy(b)
	sizes := []int{1000, 10_000, 100_000}
	for _, size := range sizes {
		writeRows(b, fmt.Sprint(size, ".csv"), size, rand.New(rand.NewPCG(1, 1)))
	}
	for _, pass := range []string{"new", "again"} {
		b.Run(pass, func(b *testing.B) {
			perRow := map[int]float64{}
			for b.Loop() {
				for _, size := range sizes {
					args := []string{"import", "study.yaml", fmt.Sprint(size, ".csv")}
					if pass == "again" {
						succeed(b, args...)
					}
					perRow[size] += timed(b, args...).Seconds() / float64(size)
					check(b, os.Remove("study.db"))
				}
			}
			for _, size := range sizes {
				b.ReportMetric(1e6*perRow[size]/float64(b.N), fmt.Sprintf("µs/row@%d", size))
			}
			b.ReportMetric(perRow[100_000]/perRow[10_000], "growth")
		})
	}
}

// BenchmarkTell takes turns between two databases. "growth" is the time of a tell
// with 100,000 trials stored over that with 1,000.
func BenchmarkTell(b *testing.B) {
	const batch = 200
	enterStudy(b)
	sizes := []int{1000, 100_000}
	for _, size := range sizes {
		writeRows(b, "results.csv", size, rand.New(rand.NewPCG(1, 1)))
		succeed(b, "import", "study.yaml", "results.csv", "--db", fmt.Sprint(size, ".db"))
	}
	spent, told := map[int]time.Duration{}, 0
	for b.Loop() {
		for _, size := range sizes {
			db := fmt.Sprint("--db=", size, ".db")
			if told%batch == 0 {
				succeed(b, "ask", "study.yaml", "-n", strconv.Itoa(batch), db)
			}
			spent[size] += timed(b, "tell", "study.yaml", strconv.Itoa(size+told), "y=1", db)
		}
		told++
	}
	for _, size := range sizes {
		b.ReportMetric(1e3*spent[size].Seconds()/float64(told), fmt.Sprintf("ms@%d", size))
	}
	b.ReportMetric(float64(spent[100_000])/float64(spent[1000]), "growth")
}
