package table

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/lode/lode"
)

const dataSheet = "Runs"

// labWorkbook holds the rows of labCSV on its second sheet, under a title, with
// percent formats and a formula, and then lets edit change it.
func labWorkbook(t *testing.T, edit func(*excelize.File)) string {
	t.Helper()
	f := excelize.NewFile()
	check(t, f.SetCellStr("Sheet1", "A1", "yield"))
	check(t, f.SetCellFormula("Sheet1", "B1", "MAX(Runs!D:D)"))
	_, err := f.NewSheet(dataSheet)
	check(t, err)
	for cell, values := range map[string][]any{
		"A1": {"Screen 4"},
		"A3": {"Temp", "cycles", "solvent", "yield"},
		"A4": {20.5, 300, "DMF", 0.45},
		"A5": {-3.125, "2", "Éther", 0.075, nil, "a remark"},
		"A7": {1250, 4, "-O2"},
	} {
		check(t, f.SetSheetRow(dataSheet, cell, &values))
	}
	setFormat(t, f, "D4", &excelize.Style{NumFmt: 9})
	setFormat(t, f, "D5", &excelize.Style{CustomNumFmt: new("0.0%")})
	setFormat(t, f, "A5", &excelize.Style{CustomNumFmt: new(`0.0" % of d"`)})
	if edit != nil {
		edit(f)
	}
	buffer, err := f.WriteToBuffer()
	check(t, err)
	return write(t, "r.xlsx", editSheet(t, buffer.String(), "<v>300</v>", "<f>100*3</f><v>300</v>"))
}

func setFormat(t *testing.T, f *excelize.File, cell string, style *excelize.Style) {
	t.Helper()
	id, err := f.NewStyle(style)
	check(t, err)
	check(t, f.SetCellStyle(dataSheet, cell, cell, id))
}

// editSheet replaces some of a workbook's XML, to make what excelize does not write.
func editSheet(t *testing.T, workbook, old, replacement string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	check(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, part := range archive.File {
		reader, err := part.Open()
		check(t, err)
		xml, err := io.ReadAll(reader)
		check(t, err)
		w, err := writer.CreateHeader(&zip.FileHeader{Name: part.Name})
		check(t, err)
		_, err = io.WriteString(w, strings.Replace(string(xml), old, replacement, 1))
		check(t, err)
	}
	check(t, writer.Close())
	return out.String()
}

func TestWorkbook(t *testing.T) {
	wantTrials(t, labWorkbook(t, nil), labSpace, "yield", labTrials)
}

func TestWorkbookFaults(t *testing.T) {
	clean := content(t, labWorkbook(t, nil))
	for message, workbook := range map[string]string{
		`sheet "Runs", row 4, column "cycles": the formula "=FACT(3)" was saved without`: editSheet(t, clean, "100*3</f><v>300</v>", "FACT(3)</f>"),
		"spreadsheet error #DIV/0!": editSheet(t, clean, `><f>100*3</f><v>300</v>`, ` t="e"><f>1/0</f><v>#DIV/0!</v>`),
		"damaged":                   editSheet(t, clean, `<row r="7"`, `<<row r="7"`),
		"a million rows":            editSheet(t, clean, `<row r="7"`, strings.Repeat("<row><c><v>1</v></c></row>", maxRows)+`<row r="7"`),
		"16 million cells":          editSheet(t, clean, `<row r="7"`, strings.Repeat(`<row><c r="XFD6" s="1"/></row>`, 1000)+`<row r="7"`),
		`row 4, column "Temp": the cell holds a date`: content(t, labWorkbook(t, func(f *excelize.File) {
			setFormat(t, f, "A4", &excelize.Style{CustomNumFmt: new("dd.mmm")})
		})),
	} {
		_, err := ReadResults(write(t, "r.xlsx", workbook), labSpace, only("yield"))
		wantInvalid(t, err, message)
	}
}

func TestTwoSheetsOfTrials(t *testing.T) {
	withCopy := func(visible bool) string {
		return labWorkbook(t, func(f *excelize.File) {
			index, err := f.NewSheet("Backup")
			check(t, err)
			check(t, f.CopySheet(1, index))
			check(t, f.SetCellInt("Backup", "A4", 99))
			check(t, f.SetSheetVisible("Backup", visible))
		})
	}
	_, err := ReadResults(withCopy(true), labSpace, only("yield"))
	wantInvalid(t, err, `sheets "Runs" and "Backup"`)
	wantTrials(t, withCopy(false), labSpace, "yield", labTrials)
}

func TestOtherArchives(t *testing.T) {
	for message, part := range map[string]zip.FileHeader{
		"OpenDocument": {Name: "mimetype"},
		".xlsb":        {Name: "xl/workbook.bin"},
		"256 MB":       {Name: "xl/workbook.xml", UncompressedSize64: maxBytes + 1},
	} {
		var out bytes.Buffer
		writer := zip.NewWriter(&out)
		_, err := writer.CreateRaw(&part)
		check(t, err)
		check(t, writer.Close())
		_, err = ReadResults(write(t, "r", out.String()), labSpace, only("yield"))
		wantInvalid(t, err, message)
	}
}

func TestAppendKeepsWorkbook(t *testing.T) {
	path := labWorkbook(t, func(f *excelize.File) {
		for cell, value := range map[string]float64{"A4": 0.205, "A5": -0.03125, "A7": 12.5} {
			check(t, f.SetCellFloat(dataSheet, cell, value, -1, 64))
			setFormat(t, f, cell, &excelize.Style{NumFmt: 10})
		}
		check(t, f.SetCellFormula(dataSheet, "B8", `IF(A8="","",1)`))
		check(t, f.SetCellFormula(dataSheet, "D9", `IF(A9="","",H9)`))
	})
	point := labPoint(7, 2, "=1+1")
	check(t, Append(path, labSpace, only("yield"), suggesting(point)))
	wantTrials(t, path, labSpace, "yield", append(labTrials[:3:3], lode.Trial{Number: 3, State: lode.Pending, Params: point}))

	f, err := excelize.OpenFile(path)
	check(t, err)
	for place, want := range map[[2]string]string{
		{"Sheet1", "B1"}: "MAX(Runs!D:D)", {dataSheet, "B4"}: "100*3", {dataSheet, "B8"}: `IF(A8="","",1)`,
		{dataSheet, "D9"}: `IF(A9="","",H9)`, {dataSheet, "C9"}: "",
	} {
		formula, err := f.GetCellFormula(place[0], place[1])
		check(t, err)
		wantEqual(t, formula, want)
	}
	for cell, want := range map[string]string{
		"A1": "Screen 4", "D4": "45%", "F5": "a remark", "G3": "lode_number", "A9": "7.00%", "C9": "=1+1", "G9": "3",
	} {
		shown, err := f.GetCellValue(dataSheet, cell)
		check(t, err)
		wantEqual(t, shown, want)
	}
	if width, err := f.GetColWidth(dataSheet, "G"); err != nil || width <= float64(len("lode_number")) {
		t.Errorf("the new column is %v wide, which cuts its heading: %v", width, err)
	}
}

func TestNumberFormats(t *testing.T) {
	for want, codes := range map[numberFormat][]string{
		plainFormat:   {"General", "0.00E+00", `0.0"%"`, `0.0\%`, `0_%`, `0" days"`, `0\ \m\s`, `[Red]#,##0.00\ [$€-407]`, "@"},
		percentFormat: {"0.0%", `0\ %`, `0.0" "%`, "[Blue]0%;[Red]-0%"},
		dateFormat:    {`yyyy\-mm\-dd`, `dd"."mm`, "[h]:mm", "[$-407]mmm\\ yy"},
	} {
		for _, code := range codes {
			if got := classifyCode(code); got != want {
				t.Errorf("%s is of kind %d, want %d", code, got, want)
			}
		}
	}
}
