package cli

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/servertest"
)

// run takes the study through a budget, with some trials in flight on some workers.
func (f fleet) run(budget, inFlight, workers int) {
	var commands []*exec.Cmd
	for range workers {
		commands = append(commands, f.start("worker", "--workers", fmt.Sprint(inFlight/workers)))
	}
	f.finish(append(commands, f.start("run", "--budget", fmt.Sprint(budget), "--workers", fmt.Sprint(inFlight)))...)
	if trials := listed(f.t); len(trials) != budget || slices.ContainsFunc(trials, func(trial lode.Trial) bool { return trial.State != lode.Complete }) {
		f.t.Fatalf("%d trials, or some incomplete", len(trials))
	}
}

var trivialStudy = strings.Replace(planeStudy, `[tuned, bowl, "{a}", "{b}"]`, `[echo, "y={a}", "{b}"]`, 1)

// BenchmarkFleetTrivial gives the most trials a second that the servers pass, and the longest history. Give it -benchtime 1x.
func BenchmarkFleetTrivial(b *testing.B) {
	const budget = 5000
	f := startFleet(b, trivialStudy)
	began := time.Now()
	f.run(budget, 12, 3)
	b.ReportMetric(budget/time.Since(began).Seconds(), "trials/s")

	temporal := must(client.Dial(client.Options{HostPort: f.temporal.Address}))
	defer temporal.Close()
	var events, size int64
	for _, run := range must(temporal.ListWorkflow(b.Context(), &workflowservice.ListWorkflowExecutionsRequest{PageSize: 1000})).GetExecutions() {
		events, size = max(events, run.GetHistoryLength()), max(size, run.GetHistorySizeBytes())
	}
	b.ReportMetric(float64(events), "events")
	b.ReportMetric(float64(size)/1e3, "history-kB")
}

// busyStudy sleeps for 5 to 15 seconds, by a hash of the trial's number, and logs when each sleep starts and ends.
const busyStudy = `
minimize: y
parameters: {a: &unit {min: 0, max: 1}, b: *unit, c: *unit, d: *unit, e: *unit, f: *unit}
command:
  - sh
  - -c
  - |
    start=$(date +%s.%N)
    sleep $((5000 + {trial} * 6181 % 10001))e-3
    echo $start $(date +%s.%N) >> times
    awk 'BEGIN { print "y=" ({a}-0.3)^2 + sin(5*{b})*{c} + ({d}-{e})^2 + 0.1*{f} }'
`

// BenchmarkFleetBusy gives the share of the time, from the first trial's start to the last one's, that
// 32 slots spend in trials. Give it -benchtime 1x.
func BenchmarkFleetBusy(b *testing.B) {
	const budget, slots = 300, 32
	startFleet(b, busyStudy).run(budget, slots, 4)
	var starts, ends []float64
	for line := range strings.Lines(string(must(os.ReadFile("times")))) {
		times := strings.Fields(line)
		starts, ends = append(starts, must(strconv.ParseFloat(times[0], 64))), append(ends, must(strconv.ParseFloat(times[1], 64)))
	}
	first, last, busy := slices.Min(starts), slices.Max(starts), 0.0
	for i, start := range starts {
		busy += min(ends[i], last) - start
	}
	b.ReportMetric(100*busy/(slots*(last-first)), "busy-%")
}

// BenchmarkRunsOnPostgres is BenchmarkFleetTrivial with three runs in place of Temporal.
func BenchmarkRunsOnPostgres(b *testing.B) {
	const budget = 2000
	server := servertest.StartPostgres(b)
	enterStudy(b)
	check(b, os.WriteFile("study.yaml", []byte(trivialStudy), 0o644))
	b.Setenv("LODE_DB", server.NewPlace(b))
	began := time.Now()
	var group errgroup.Group
	for range 3 {
		group.Go(exec.Command("lode", "run", "study.yaml", "--workers", "4", "--budget", fmt.Sprint(budget)).Run)
	}
	check(b, group.Wait())
	b.ReportMetric(float64(len(listed(b)))/time.Since(began).Seconds(), "trials/s")
}
