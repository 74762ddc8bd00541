package table

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
)

func TestOneMessageListsEveryFault(t *testing.T) {
	f := File{"r.csv", []byte("temp,cycles,solvent,yield,cost\nhot,,DMF,good,dear\n1,2,DMF,3,4\n1,many,DMF,3,4\n1,2,DMF,3,4,5\n")}
	_, err := f.Results(labSpace, Measures{Objectives: []string{"yield"}, Others: []string{"cost"}})
	for _, part := range []string{
		"has 6 faults", `row 2, column "temp"`, `row 2, column "cycles"`, `row 2, column "yield"`, `row 2, column "cost"`, `row 4, column "cycles"`, "row 5: 6 cells",
	} {
		wantInvalid(t, err, part)
	}
	_, err = f.Pool(labSpace, "yield", "")
	wantInvalid(t, err, "has 4 faults")
	_, err = ReadPoints(write(t, "p.csv", string(f.Data)), labSpace, "yield")
	wantInvalid(t, err, "has 4 faults")

	_, err = File{"r.csv", []byte("temp,cycle,yeild\n")}.Results(labSpace, only("yield"))
	wantInvalid(t, err, "has 3 faults")

	_, err = File{"r.csv", []byte("x,y\n" + strings.Repeat("a,1\n", 5000))}.Results(oneReal, only("y"))
	wantInvalid(t, err, "more than 200 faults")
	wantEqual(t, strings.Count(err.Error(), "\n"), mostFaults)
}

func TestNamedSheet(t *testing.T) {
	f, err := Load(labWorkbook(t, func(f *excelize.File) {
		index, err := f.NewSheet("Backup")
		check(t, err)
		check(t, f.CopySheet(1, index))
		check(t, f.SetCellInt("Backup", "A4", 99))
	}))
	check(t, err)
	on := func(sheet string) Measures { return Measures{Objectives: []string{"yield"}, Sheet: sheet} }
	appended, err := f.Append(labSpace, on("backup"), suggesting(labPoint(1, 2, "DMF")))
	check(t, err)
	f.Data = appended.Data

	trials, err := f.Results(labSpace, on("Runs"))
	check(t, err)
	wantEqual(t, trials, labTrials)
	trials, err = f.Results(labSpace, on("Backup"))
	check(t, err)
	wantEqual(t, []lode.Value{trials[0].Params["temp"], trials[3].Params["temp"]}, []lode.Value{lode.Number(99), lode.Number(1)})
	_, err = f.Results(labSpace, on("Run"))
	wantInvalid(t, err, `no sheet is named "Run"; it has "Sheet1", "Runs", "Backup"`)

	// What lode writes for such a study has that sheet.
	f.Data, err = Encode("r.xlsx", labSpace, on("Plate 2"), labTrials)
	check(t, err)
	_, err = f.Results(labSpace, on("Plate 2"))
	check(t, err)
	_, err = File{Name: "new.xlsx"}.Append(labSpace, on("Plate 2"), suggesting(labPoint(1, 2, "DMF")))
	check(t, err)
}

func TestAppendStopsBesideALockFile(t *testing.T) {
	for program, name := range map[string]string{"Excel": "~$r.xlsx", "LibreOffice": ".~lock.r.xlsx#"} {
		for _, openedMeanwhile := range []bool{false, true} {
			path := labWorkbook(t, nil)
			before, lock := content(t, path), filepath.Join(filepath.Dir(path), name)
			if !openedMeanwhile {
				check(t, os.WriteFile(lock, nil, 0o644))
			}
			err := Append(path, labSpace, only("yield"), func(history []lode.Trial) ([]lode.Trial, error) {
				if !openedMeanwhile {
					t.Error("points were sought for a file that is open")
				}
				return history[:1], os.WriteFile(lock, nil, 0o644)
			})
			check(t, os.Remove(lock))
			wantUntouched(t, err, "it is open in "+program, path, before)
		}
	}
}
