package table

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/lode/lode"
)

func TestAppendKeepsTheFilesWays(t *testing.T) {
	const tabs, tabsAfter = "temp\tcycles\tsolvent\tyield\r\n", "temp\tcycles\tsolvent\tyield\tlode_number\r\n-1.234\t2\t'-O2\t\t0\r\n"
	for before, after := range map[string]string{
		"": "temp,cycles,solvent,yield,lode_number\n-1.234,2,'-O2,,0\n",
		"yield,solvent,cycles,temp,notes\n1, \"DMF\",2,3.50,\"a\nb\"\n2,DMF,2,3": "yield,solvent,cycles,temp,notes,lode_number\n" +
			"1, \"DMF\",2,3.50,\"a\nb\",\n2,DMF,2,3,,\n,'-O2,2,-1.234,,2\n",
		utf8BOM + "sep=;\r\nScreen\r\n\r\nTemp;cycles;solvent;yield\r\n0,5;2;DMF;1\r\n;;;\r\n": utf8BOM +
			"sep=;\r\nScreen\r\n\r\nTemp;cycles;solvent;yield;lode_number\r\n0,5;2;DMF;1;\r\n-1,234;2;'-O2;;1\r\n;;;\r\n",
		"temp;cycles;solvent;yield\r":                "temp;cycles;solvent;yield;lode_number\r-1,2340;2;'-O2;;0\r",
		"temp;cycles;solvent;yield\n1;1;DMF;0.5\n":   "temp;cycles;solvent;yield;lode_number\n1;1;DMF;0.5;\n-1.234;2;'-O2;;1\n",
		"temp,cycles,solvent,yield\n1,1,DMF,\"0,5\"": "temp,cycles,solvent,yield,lode_number\n1,1,DMF,\"0,5\",\n\"-1,234\",2,'-O2,,1\n",
		"lode_number,temp,cycles,solvent,yield\n":    "lode_number,temp,cycles,solvent,yield\n0,-1.234,2,'-O2,\n",
		utf16(t, unicode.LittleEndian, tabs):         utf16(t, unicode.LittleEndian, tabsAfter),
		utf16(t, unicode.BigEndian, tabs):            utf16(t, unicode.BigEndian, tabsAfter),
	} {
		path := write(t, "r.csv", before)
		check(t, Append(path, labSpace, only("yield"), suggesting(labPoint(-1.234, 2, "-O2"))))
		wantEqual(t, content(t, path), after)
	}
}

func TestPredictionsAreNotResults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "r.tsv")
	for range 2 {
		check(t, Append(path, oneReal, only("y"), func(history []lode.Trial) ([]lode.Trial, error) {
			estimate := lode.Estimate{Mean: 1e6 + 0.123456, SD: 0.5, Lower: 999999.143456, Upper: 1000001.103456}
			return []lode.Trial{{Params: atX(float64(len(history))), Predicted: map[string]lode.Estimate{"y": estimate}}}, nil
		}))
	}
	wantEqual(t, content(t, path), "x\ty\tlode_number\tlode_y_mean\tlode_y_lower\tlode_y_upper\n"+
		"0\t\t0\t1000000.123\t999999.143\t1000001.103\n1\t\t1\t1000000.123\t999999.143\t1000001.103\n")
	wantTrials(t, path, oneReal, "y", []lode.Trial{
		{Number: 0, State: lode.Pending, Params: atX(0)}, {Number: 1, State: lode.Pending, Params: atX(1)},
	})
}

func TestAppendsTakeTurns(t *testing.T) {
	for _, name := range []string{"r.csv", "r.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		var (
			want  []lode.Trial
			group sync.WaitGroup
		)
		for i := range 12 {
			want = append(want, lode.Trial{Number: i, State: lode.Pending, Params: atX(float64(i))})
			group.Go(func() {
				if err := Append(path, oneReal, only("y"), func(history []lode.Trial) ([]lode.Trial, error) {
					return []lode.Trial{{Params: atX(float64(len(history)))}}, nil
				}); err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		wantTrials(t, path, oneReal, "y", want)
		wantAlone(t, path)
	}
}

func wantAlone(t *testing.T, path string) {
	t.Helper()
	entries, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	if len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func wantUntouched(t *testing.T, err error, message, path, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		t.Errorf("got error %v, want one with %q", err, message)
	}
	if content(t, path) != text {
		t.Error("the file has changed")
	}
	wantAlone(t, path)
}

func TestFailedAppendChangesNothing(t *testing.T) {
	const before, edited = "x,y\n1,\n", "x,y\n1,5\n"
	path := write(t, "r.csv", before)

	err := Append(path, oneReal, only("y"), func([]lode.Trial) ([]lode.Trial, error) { return nil, errors.New("no idea") })
	wantUntouched(t, err, "no idea", path, before)

	err = Append(path, oneReal, only("y"), suggesting(lode.Params{"x": lode.Text("high")}))
	wantUntouched(t, err, "would not read back", path, before)

	err = Append(path, oneReal, only("y"), func(history []lode.Trial) ([]lode.Trial, error) {
		return history, os.WriteFile(path, []byte(edited), 0o644)
	})
	wantUntouched(t, err, "another program changed it", path, edited)

	check(t, os.Chmod(path, 0o444))
	wantUntouched(t, Append(path, oneReal, only("y"), suggesting(atX(2))), "read-only", path, edited)

	path = write(t, "r.json", "[]")
	wantUntouched(t, Append(path, oneReal, only("y"), suggesting(atX(2))), "this is JSON", path, "[]")
}
