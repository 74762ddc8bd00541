package table

import (
	"strings"
	"testing"

	"github.com/lode/lode"
	"github.com/lode/lode/internal/ledger"
)

func TestBookkeepingIsReadInAnyLetterCase(t *testing.T) {
	const header = "lode_number,x,y,lode_state,lode_role,lode_lost,lode_step,lode_steps_y,lode_curve_y\n"
	const rows = `4,1,0.5,pruned,search,,epoch,"[1,2]","[0.9,0.5]"` + "\n9,2,,failed,baseline,TRUE,,,\n"
	for _, header := range []string{header, strings.ToUpper(header), strings.NewReplacer("lode_r", "Lode R", "_", " ").Replace(header)} {
		wantTrials(t, write(t, "r.csv", header+rows), oneReal, "y", []lode.Trial{
			{
				Number: 4, State: lode.Pruned, Role: ledger.Search, Params: atX(1), Results: lode.Results{"y": 0.5},
				Step: "epoch", Curves: map[string][]lode.Interim{"y": {{Step: 1, Value: 0.9}, {Step: 2, Value: 0.5}}},
			},
			{Number: 9, State: lode.Failed, Role: ledger.Baseline, Params: atX(2), Lost: true, Reason: "marked as failed in the table"},
		})
	}
	for damaged, want := range map[string]string{"[1]": "as long as", "[2,1]": "rising steps"} {
		_, err := ReadResults(write(t, "r.csv", header+strings.Replace(rows, "[1,2]", damaged, 1)), oneReal, only("y"))
		wantInvalid(t, err, want)
	}
}
