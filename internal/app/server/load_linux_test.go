package server

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/lode/lode"
)

const loadClients, loadStudies, idleTells = 64, 10, 300

var loadTrials = flag.Int("trials", 5000, "how many trials BenchmarkLoad completes, a multiple of 10")

// load is clients of one `lode serve` process.
type load struct {
	b       *testing.B
	url     string
	client  http.Client
	refused atomic.Int64

	mutex sync.Mutex
	told  map[string]float64 // by study and number
	tells []time.Duration
}

// BenchmarkLoad fails if a trial is lost or doubled, or on any error but a busy refusal.
func BenchmarkLoad(b *testing.B) {
	l := &load{b: b, client: http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: loadClients}}, told: map[string]float64{}}
	stop := l.serve()
	l.create("idle", "random", idleTells)
	l.work("idle", 0)
	idle := l.slowTell()

	for i := range loadStudies {
		l.create(fmt.Sprint("s", i), "auto", *loadTrials/loadStudies)
	}
	b.ResetTimer()
	var clients sync.WaitGroup
	for client := range loadClients {
		clients.Go(func() { l.work(fmt.Sprint("s", client%loadStudies), client) })
	}
	clients.Wait()
	b.StopTimer()

	stored := 0
	for i := range loadStudies {
		var trials []lode.Trial
		l.call(fmt.Sprintf("/s%d/trials?limit=10000", i), "", &trials)
		for _, trial := range trials {
			if told, found := l.told[fmt.Sprint("s", i, "/", trial.Number)]; !found || trial.State != lode.Complete || trial.Results["loss"] != told || told != ripples(trial.Params) {
				b.Errorf("study %d holds %+v, but was told %v", i, trial, told)
			}
		}
		stored += len(trials)
	}
	if stored != *loadTrials || len(l.told) != stored+idleTells {
		b.Errorf("%d trials stored and %d told", stored, len(l.told)-idleTells)
	}
	loaded, usage := l.slowTell(), stop()
	b.ReportMetric(float64(stored)/b.Elapsed().Seconds(), "trials/s")
	b.ReportMetric(idle, "idle-tell-p99-ms")
	b.ReportMetric(loaded, "tell-p99-ms")
	b.ReportMetric(float64(l.refused.Load()), "busy-refusals")
	b.ReportMetric(float64(usage.Maxrss)/1024, "peak-MB")
	b.ReportMetric(time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds(), "server-cpu-s")
}

func (l *load) serve() (stop func() *syscall.Rusage) {
	folder := l.b.TempDir()
	if output, err := exec.Command("go", "build", "-o", folder, "github.com/lode/lode/cmd/lode").CombinedOutput(); err != nil {
		l.b.Fatalf("%v: %s", err, output)
	}
	server := exec.CommandContext(l.b.Context(), filepath.Join(folder, "lode"), "serve", "--db", filepath.Join(folder, "load.db"), "--listen", "127.0.0.1:0", "--json")
	server.Env = append(os.Environ(), "LODE_TOKEN=")
	output := must(server.StdoutPipe())
	var announced struct{ URL string }
	if err := server.Start(); err != nil {
		l.b.Fatal(err)
	} else if err := json.NewDecoder(output).Decode(&announced); err != nil {
		l.b.Fatal(err)
	}
	l.url = announced.URL + "/v1/studies"
	return func() *syscall.Rusage {
		if err := server.Process.Signal(syscall.SIGTERM); err != nil {
			l.b.Fatal(err)
		}
		_ = server.Wait() // It reports the signal.
		return server.ProcessState.SysUsage().(*syscall.Rusage)
	}
}

func (l *load) create(name, policy string, budget int) {
	const unit = `{"min": -1, "max": 1}`
	l.call("", fmt.Sprintf(`{"name": %q, "minimize": "loss", "policy": %q, "budget": %d, "parameters": {"a": %[4]s, "b": %[4]s, "c": %[4]s, "d": %[4]s}}`,
		name, policy, budget, unit), &summary{})
}

func ripples(params lode.Params) (loss float64) {
	for k, name := range []string{"a", "b", "c", "d"} {
		x := params[name].Float() - 0.1*float64(k)
		loss += x*x - 0.2*math.Cos(7*x)
	}
	return loss
}

// work completes one trial at a time until the budget is spent.
func (l *load) work(study string, client int) {
	for request := 0; ; request++ {
		var trials []lode.Trial
		if l.call("/"+study+"/ask", fmt.Sprintf(`{"key": "%d-%d", "within_budget": true}`, client, request), &trials); len(trials) == 0 {
			return
		}
		name, loss, start := fmt.Sprint(study, "/", trials[0].Number), ripples(trials[0].Params), time.Now()
		l.call("/"+study+"/tell", fmt.Sprintf(`{"number": %d, "results": {"loss": %v}}`, trials[0].Number, loss), &lode.Trial{})
		took := time.Since(start)
		l.mutex.Lock()
		if _, doubled := l.told[name]; doubled {
			l.b.Errorf("trial %s was given twice", name)
		}
		l.told[name], l.tells = loss, append(l.tells, took)
		l.mutex.Unlock()
	}
}

// call is a POST if it has a body. It repeats a request for as long as the server is busy.
func (l *load) call(path, body string, answer any) {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	for ; ; time.Sleep(time.Second) {
		response := must(l.client.Do(must(http.NewRequest(method, l.url+path, bytes.NewBufferString(body)))))
		text := must(io.ReadAll(response.Body))
		if response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "" {
			l.refused.Add(1)
			continue
		}
		if err := json.Unmarshal(text, answer); err != nil || response.StatusCode != http.StatusOK || response.Body.Close() != nil {
			l.b.Errorf("%s %s: %d %s", path, body, response.StatusCode, text)
		}
		return
	}
}

// slowTell returns the 99th percentile of the tells since the last call, in milliseconds.
func (l *load) slowTell() float64 {
	sorted := slices.Sorted(slices.Values(l.tells))
	l.tells = nil
	return sorted[len(sorted)*99/100].Seconds() * 1000
}
