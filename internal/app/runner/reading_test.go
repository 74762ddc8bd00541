package runner

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/lode/lode"
)

var lossAlone = Command{Objectives: []string{"loss"}}

func TestALaterReportInAnyUsualFormCounts(t *testing.T) {
	for _, line := range []string{
		"INFO:root:loss=0.53", "(loss=0.53)", "[loss=0.53]", "....loss=0.53", "Final loss = 0.53", "Final loss=0.53.", "<loss=0.53>", "|loss=0.53|",
		"loss=tensor(0.53)", "loss=tensor(0.5300, device='cuda:0', grad_fn=<MeanBackward0>)", "loss=tensor([0.53])", "loss=np.float64(0.53)",
		"loss=Array(0.53, dtype=float32)", "loss=tf.Tensor(0.53, shape=(), dtype=float32)", "loss => 0.53", "loss= 0.53", "done:loss=0.53",
		"{'loss': 0.53, 'name': 'a, b', 'ok': True}", "{'loss': np.float64(0.53)}", "{'loss': tensor(0.53, device='cpu'), 'epoch': 3}",
		`2026-01-02 12:00:01 INFO {"loss": 0.53}`, "Result(loss=0.53, steps=3)", `level=info msg="loss=0.53"`,
		" 50%|█████     | 5/10 [00:01<00:01, 4.9it/s, loss=0.7]\r100%|██████████| 10/10 [00:02<00:00, 4.9it/s, loss=0.53]",
		"loss=0.53\nval_loss=0.1 val.loss=0.1 val-loss=0.1 val/loss=0.1 --loss=0.1", "loss=0.53\nSGD(loss='hinge')", "loss=0.531\nloss=0.53\nloss: 0.53",
	} {
		if got, failure := readOutput("loss=0.9\n"+line+"\n", 5, nil, "loss"); got["loss"] != 0.53 {
			t.Errorf("%q gave %v %q", line, got, failure)
		}
	}
}

func TestWhatIsInDoubtFailsTheTrial(t *testing.T) {
	for _, line := range []string{
		"loss=1 234", "loss=1 234 567.5", "loss=1'234", "loss=1\u00a0234", "loss=1\u202f234", "loss=1.5 e-3", "loss=1.5 x 10^3", "loss=1:30", "loss=1/3", "loss=0.5.3",
		"loss=tensor([0.5, 0.6])", "loss=tensor(nan)", "[loss=nan]", "Final loss: 0.53", "loss: nan", `{"metrics": {"loss": 0.53}}`, "loss=53%",
	} {
		if got, failure := readOutput("loss=0.9\n"+line+"\n", 5, nil, "loss"); got != nil || !strings.HasPrefix(failure, "loss was reported as") {
			t.Errorf("%q gave %v %q", line, got, failure)
		}
	}
}

func TestTheLastOfManyReportsIsJudgedAsTheOnlyOne(t *testing.T) {
	for _, last := range []string{"loss=0.5", "loss=nan", "loss=1 234", "loss=0.5\nFinal loss: 0.4", "loss: 7\nloss=0.5", "loss=0.5 loss_se=0.1", `{"loss": "x"}`} {
		got, failure := readOutput("loss=3\nloss=2\nloss=1\n"+last+"\n", 1000, nil, "loss")
		if want, wantFailure := readOutput(last, 1, nil, "loss"); !maps.Equal(got, want) || failure != wantFailure {
			t.Errorf("%q gave %v %q, and alone %v %q", last, got, failure, want, wantFailure)
		}
	}
}

func TestTakeNeedsNoPattern(t *testing.T) {
	for take, want := range map[string]float64{"": 2, "last": 2, "first": 1, "min": 1, "max": 8, "mean": 3.75, "median": 3, "geomean": 2.82842712474619, "sum": 15} {
		c := Command{Objectives: []string{"loss"}, Patterns: map[string]Pattern{"loss": {Take: take}}}
		got := readFor(c, "a.txt loss=1\nb.txt loss=8\n{\"loss\": 4}\nloss=2\n", 3, nil)
		warning := strings.Join(got.Warnings, "")
		if warned := strings.Contains(warning, "take") && strings.Contains(warning, "role: workload"); got.Results["loss"] != want || warned != (take == "") {
			t.Errorf("take %q gave %+v", take, got)
		}
	}
	if got := readFor(lossAlone, "epoch=1 loss=2\nepoch=2 loss=1\n", 3, nil); got.Warnings != nil {
		t.Errorf("a training log gave %q", got.Warnings)
	}
}

func TestAResultKeepsOneUnit(t *testing.T) {
	first := readFor(lossAlone, "loss=300 ms", 3, nil)
	units := UnitsOf([]lode.Trial{{Results: first.Results, Text: first.Text}})
	for output, want := range map[string]lode.Results{
		"loss=1.1 s": {"loss": 1100}, "loss=2 min 3 s": {"loss": 123000}, "loss=250 µs": {"loss": 0.25}, "loss=1 s loss_se=0.1": {"loss": 1000, "loss_se": 100},
		"loss=3 MB": nil, "loss=3": nil,
	} {
		reader := &lineReader{reports: newReports(lossAlone, Attempt{Units: units})}
		_, _ = reader.Write([]byte(output + "\n"))
		if got := reader.reports.conclude(nil, units); !maps.Equal(got.Results, want) {
			t.Errorf("%q gave %+v", output, got)
		}
	}
	byPattern := Command{Objectives: []string{"loss"}, Patterns: map[string]Pattern{"loss": {Regexp: regexp.MustCompile(`took ([\d.]+)`)}}}
	for _, output := range []string{"took 1.1 s", "took 1.1s"} {
		if got := readFor(byPattern, output, 3, nil).In(units); got.Results["loss"] != 1100 {
			t.Errorf("%q gave %+v", output, got)
		}
	}
}

// gate takes nothing until it is opened.
type gate struct {
	open chan struct{}
	got  int
}

func (g *gate) Write(data []byte) (int, error) {
	<-g.open
	g.got += len(data)
	return len(data), nil
}

func TestABurstOfOutputDoesNotWaitToBeRead(t *testing.T) {
	reader := &gate{open: make(chan struct{})}
	b := newBacklog(reader)
	for range 500 {
		_, _ = b.Write(make([]byte, 10_000))
	}
	close(reader.open)
	if b.close(nil); reader.got != 5_000_000 || b.stalled != 0 {
		t.Errorf("read %d bytes, after a wait of %v", reader.got, b.stalled)
	}
}

func BenchmarkReading(b *testing.B) {
	for name, form := range map[string]string{
		"text":    "2026-01-02 12:00:01 INFO worker %d finished its batch of the input, after %v of it\n",
		"reports": "epoch=%d loss=%v accuracy=0.9312 lr=1e-3 phase=train\n",
		"json":    `{"step": %d, "loss": %v, "level": "info", "message": "finished a batch", "tags": ["a", "b"]}` + "\n",
		"short":   `{"i":%d,"loss":%.4f}` + "\n",
	} {
		var output strings.Builder
		for i := 0; output.Len() < 5<<20; i++ {
			fmt.Fprintf(&output, form, i, 1/float64(i+3))
		}
		text := []byte("loss=1\n" + output.String())
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				reader := &lineReader{reports: newReports(lossAlone, Attempt{})}
				for at := 0; at < len(text); at += chunkSize {
					_, _ = reader.Write(text[at:min(len(text), at+chunkSize)])
				}
				if got := reader.reports.conclude(nil, nil); got.Failure != "" {
					b.Fatal(got.Failure)
				}
			}
		})
	}
}
