package temporal

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"
)

var recordAs = flag.String("record", "", "save the histories of a whole run as testdata/`NAME`.zip")

func save(t *testing.T, histories []*history.History) {
	host, err := os.Hostname()
	check(t, err)
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i, recorded := range histories {
		text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(recorded)
		check(t, err)
		file, err := writer.Create(fmt.Sprint(i, ".json"))
		check(t, err)
		_, err = file.Write(bytes.ReplaceAll(text, []byte(host), []byte("host")))
		check(t, err)
	}
	check(t, writer.Close())
	check(t, os.WriteFile(filepath.Join("testdata", *recordAs+".zip"), archive.Bytes(), 0o644))
}

// A run that is under way must survive an upgrade of its workers.
func TestRecordedHistoriesReplay(t *testing.T) {
	archives, err := filepath.Glob("testdata/*.zip")
	if len(archives) == 0 {
		t.Fatalf("no histories: %v", err)
	}
	replayer := worker.NewWorkflowReplayer()
	registerWorkflows(replayer)
	for _, path := range archives {
		archive, err := zip.OpenReader(path)
		check(t, err)
		for _, file := range archive.File {
			text, err := file.Open()
			check(t, err)
			recorded, err := client.HistoryFromJSON(text, client.HistoryJSONOptions{})
			check(t, err)
			if err := replayer.ReplayWorkflowHistory(log.NewStructuredLogger(slog.New(slog.DiscardHandler)), recorded); err != nil {
				t.Errorf("%s: %s: %v", path, file.Name, err)
			}
		}
		check(t, archive.Close())
	}
}
