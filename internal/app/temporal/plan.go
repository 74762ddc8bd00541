// Package temporal runs a study on a fleet. Temporal keeps some lanes going, each of which has a trial
// proposed and then evaluated, over and over. The trials themselves are in the database alone.
package temporal

import (
	"time"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/app/store"
)

// The names of the workflows and activities. Like the JSON below they are in stored histories, and never change.
const (
	studyWorkflow    = "lode.study"
	laneWorkflow     = "lode.lane"
	proposeActivity  = "lode.propose"
	evaluateActivity = "lode.evaluate"
	recordActivity   = "lode.record"
	planMemo         = "plan"
)

// Plan is what `lode run` was told. It holds no command, and no secret.
type Plan struct {
	// ID is new at each start. Only workers that have accepted the plan poll the task queues named after it.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Digest is that of the study file and its candidates.
	Digest   string         `json:"digest"`
	Database store.Location `json:"database"`

	// Lanes is the number of trials in flight.
	Lanes   int           `json:"lanes"`
	Budget  int           `json:"budget"`
	Confirm int           `json:"confirm,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	Seed    *int64        `json:"seed,omitempty"`
	Policy  string        `json:"policy,omitempty"`
	Given   lode.Params   `json:"given,omitempty"`
	// FailedBefore counts the failed trials of earlier runs.
	FailedBefore int `json:"failed_before,omitempty"`
	// Heartbeat is how long a silent worker keeps its trial.
	Heartbeat time.Duration `json:"heartbeat"`
}

func workflowID(study string) string { return "lode/" + study }

// queue takes the workflows, and the activities that need no free slot.
func (p Plan) queue() string { return "lode/" + p.ID }

func (p Plan) trialQueue() string { return p.queue() + "/trials" }

// phase is the input of the study's workflow.
type phase struct {
	Plan Plan `json:"plan"`
	// Over is why the search ended. Once it has, the gain is confirmed.
	Over string `json:"over,omitempty"`
}

// lane is the input of a lane's workflow.
type lane struct {
	phase
	Index int       `json:"index"`
	Began time.Time `json:"began"`
}

// proposing is the input of proposeActivity.
type proposing struct {
	Lane       int           `json:"lane"`
	Confirming bool          `json:"confirming,omitempty"`
	Elapsed    time.Duration `json:"elapsed"`
}

// proposal is its result: a trial to run or, with -1, why the search is over. With neither, other trials are still running.
type proposal struct {
	Trial int    `json:"trial"`
	Over  string `json:"over,omitempty"`
}
