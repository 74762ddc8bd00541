package cli

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lode/lode/internal/app/store"
	"github.com/lode/lode/internal/app/study"
	"github.com/lode/lode/internal/app/studyfile"
	"github.com/lode/lode/internal/app/temporal"
)

const temporalUsage = "the Temporal server's `HOST:PORT` (default $TEMPORAL_ADDRESS)"

func newCancel(out *console) *cobra.Command {
	command := &cobra.Command{
		Use:     "cancel STUDY --temporal HOST:PORT",
		Short:   "Stop a study that runs on Temporal",
		Long:    `Stop a study's run on Temporal. Its workers end their trials and exit. Every result is kept, and "lode run" resumes.`,
		Example: `  lode cancel study.yaml --temporal localhost:7233`,
		Args:    expectArgs(1, 1, "a study file"),
	}
	address := command.Flags().String("temporal", "", temporalUsage)
	command.RunE = interruptible(func(ctx context.Context, args []string) error {
		file, err := (&source{out: out}).loadOutline(args[0])
		if err != nil {
			return err
		}
		client, err := temporal.NewClient(*address, out.notice)
		if err != nil {
			return err
		}
		defer client.Close()
		switch canceled, err := client.Cancel(ctx, file.Name); {
		case err != nil:
			return err
		case out.json:
			return writeJSON(out, map[string]bool{"canceled": canceled})
		case canceled:
			return out.line(fmt.Sprintf("Canceled the run of %q", file.Name))
		default:
			return out.line(fmt.Sprintf("The study %q is not running at %s", file.Name, client.Address))
		}
	})
	return command
}

// digestOf identifies a study file, its candidates and its templates, whatever their line endings.
func digestOf(file studyfile.Study) string {
	hash := sha256.New()
	fmt.Fprint(hash, strings.ReplaceAll(file.Source, "\r\n", "\n"))
	if file.Options.Candidates != nil {
		encoder := json.NewEncoder(hash)
		for point := range file.Options.Candidates {
			_ = encoder.Encode(point) // A candidate's numbers are finite, and a hash takes any write.
		}
	}
	command, _ := file.Tuned().ReadTemplates(file.Space) // Whoever runs the study has read them once already.
	for _, template := range command.Templates {
		fmt.Fprint(hash, template.Digest)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// withPlanned calls use with the very study that a plan runs, or refuses. It creates nothing.
func (s *source) withPlanned(ctx context.Context, file studyfile.Study, plan temporal.Plan, use func(*study.Study) error) error {
	if host, _ := os.Hostname(); plan.Database.Host != "" && plan.Database.Host != host {
		return invalid("--db", "the run of %q keeps its trials in an SQLite file on the host %s, and other hosts need PostgreSQL. "+
			"There, `lode cancel` the run, `lode copy` the study --to postgres://…, and run it with that --db", file.Name, plan.Database.Host)
	}
	if digestOf(file) != plan.Digest {
		return invalid(file.Path, "it, a template or its table of candidates differs from the one that the run of %q was started with; "+
			"use that one, or `lode cancel` the run and start it again", file.Name)
	}
	elsewhere := invalid("--db", "the run of %q keeps its trials in %s, not in %s; name that database",
		file.Name, plan.Database.Place, store.Describe(s.database(file)))
	file, err := asPlanned(file, plan)
	if err != nil {
		return err
	}
	err = s.withStored(ctx, file, func(opened *study.Study) error {
		if location, err := opened.Locate(ctx); err != nil {
			return err
		} else if !location.Is(plan.Database) {
			return elsewhere
		}
		return use(opened)
	})
	if errors.Is(err, store.ErrNotFound) {
		return elsewhere
	}
	return err
}

// asPlanned applies to a study file the flags that its run was started with.
func asPlanned(file studyfile.Study, plan temporal.Plan) (_ studyfile.Study, err error) {
	if plan.Policy != "" {
		file, err = file.WithPolicy(plan.Policy)
	}
	if len(plan.Given) > 0 && err == nil {
		file, err = file.Narrowed(plan.Given, nil)
	}
	file.Seed, file.Confirm, file.Options.Budget = plan.Seed, plan.Confirm, max(file.PlannedBudget(), plan.Budget)
	return file, err
}
