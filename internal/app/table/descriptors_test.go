package table

import (
	"fmt"
	"testing"

	"github.com/lode/lode"
)

func TestDescriptorsAsChemistsKeepThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain":       "ligand,angle,tep\nA,145.5,2\nB,,3\nC,170.25,\n",
		"text, gaps":  "Ligands of 2024\n\nname,smiles,angle,note,tep\nA,CP,145.5,12,2\nB,CCP,n/a,old,3\nC,P,170.25,new,#N/A\n",
		"semicolons":  "ligand;angle;tep\r\nA;145,5;2\r\n b ;NaN;3\r\nC;170,25;-\r\n",
		"numbered":    "ligand,0,1\nA,145.5,2\nB,NA,3\nC,170.25,inf\n",
		"from pandas": ",ligand,angle,tep\n0,A,145.5,2\n1,B,,3\n2,C,170.25,\n3,A,145.5,2\n",
		"names last":  "kind,angle,tep,Ligand\nx,145.5,2,A\nx,,3,B\ny,170.25,,C\n",
		"from R":      "\"\",\"angle\",\"tep\"\n\"A\",145.5,2\n\"B\",NA,3\n\"C\",170.25,NA\n",
	} {
		got, err := ReadDescriptors(write(t, "ligands.csv", text), lode.Categories("ligand", "C", "B"))
		if want := "[C B] map[A:[145.5 2] B:[NaN 3] C:[170.25 NaN]]"; err != nil || fmt.Sprint(got.Values, got.Descriptors) != want {
			t.Errorf("%s: %v %v, %v", name, got.Values, got.Descriptors, err)
		}
	}
}

func TestDescriptorsGiveTheValues(t *testing.T) {
	got, err := ReadDescriptors(write(t, "ids.csv", "id\n007\nCO\nCo\n007\n"), lode.Parameter{Name: "id"})
	check(t, err)
	wantEqual(t, got.Values, lode.Categories("", "007", "CO", "Co").Values)
}

func TestFaultyDescriptors(t *testing.T) {
	for text, want := range map[string]string{
		"m,a\nA,1\nB,2\nA,3\n":    `row 4: "A" has other numbers in row 2; keep one row for each category`,
		"m,a\nA,1\n,2\n":          `row 3, column "m": the cell is blank, and needs a value`,
		"A,1.5,2\nB,2.5,3\n":      "row 1: no header; put a row of names above the numbers",
		"m,a\n":                   "row 1: no category under this header",
		"m,a\nA,1\nB,2,5\nC,3\n":  `row 3: 3 cells under a header of 2; put quotes around a cell that holds ","`,
		"m;a\nA;1,234\nB;2,345\n": `row 2, column "a": "1,234" is ambiguous: write 1234 if the mark sets off thousands, or add a 0 at the end if it is a decimal mark`,
	} {
		path := write(t, "faulty.csv", text)
		_, err := ReadDescriptors(path, lode.Parameter{Name: "m"})
		wantInvalid(t, err, path+", "+want)
	}
}
