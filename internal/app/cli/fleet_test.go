package cli

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/temporal"
)

func TestWorkerOnAnotherHostIsToldOfPostgres(t *testing.T) {
	enterStudy(t)
	file := must(studyfile.Load("study.yaml"))
	plan := temporal.Plan{Digest: digestOf(file), Database: store.Location{Place: "/study.db", Host: "another-" + must(os.Hostname())}}
	err := new(source).withPlanned(t.Context(), file, plan, nil)
	if !errors.Is(err, lode.ErrInvalid) || !strings.Contains(err.Error(), "other hosts need PostgreSQL") || isFile("study.db") {
		t.Errorf("got %v", err)
	}
}

func TestDigestCoversTheCandidatesButNotLineEndings(t *testing.T) {
	enterStudy(t)
	digest := func(lineEnd, pool string) string {
		check(t, os.WriteFile("pool.csv", []byte(pool), 0o644))
		check(t, os.WriteFile("study.yaml", []byte(strings.Join([]string{"minimize: y", "parameters: [x]", "candidates: pool.csv"}, lineEnd)), 0o644))
		return digestOf(must(studyfile.Load("study.yaml")))
	}
	if first := digest("\n", "x\n1\n2\n"); first != digest("\r\n", "x\r\n1\r\n2\r\n") || first == digest("\n", "x\n1\n3\n") {
		t.Error("the digests are wrong")
	}
}
