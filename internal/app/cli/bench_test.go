package cli

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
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

// BenchmarkTrialsOnFront reports the CPU time of "lode trials" when every row is on the front, over that with one objective.
func BenchmarkTrialsOnFront(b *testing.B) {
	for _, rows := range []int{10_000, 20_000} {
		b.Run(strconv.Itoa(rows), func(b *testing.B) {
			enterStudy(b)
			table, rng := []byte("a,b,y,z\n"), rand.New(rand.NewPCG(1, 1))
			for range rows {
				a := rng.Float64()
				table = fmt.Appendf(table, "%v,%v,%v,%v\n", a, rng.Float64(), a, 1-a)
			}
			check(b, os.WriteFile("results.csv", table, 0o644))
			check(b, os.WriteFile("both.yaml", []byte(strings.Replace(planeStudy, "minimize: y", "minimize: [y, z]", 1)), 0o644))
			spent := map[string]time.Duration{}
			for b.Loop() {
				for _, study := range []string{"study.yaml", "both.yaml"} {
					command := exec.Command("lode", "trials", study, "results.csv")
					check(b, command.Run())
					spent[study] += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
				}
			}
			b.ReportMetric(spent["both.yaml"].Seconds()/float64(b.N), "cpu-s")
			b.ReportMetric(float64(spent["both.yaml"])/float64(spent["study.yaml"]), "ratio")
		})
	}
}
