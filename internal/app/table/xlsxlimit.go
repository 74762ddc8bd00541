package table

import (
	"archive/zip"
	"bytes"
	"strings"

	"github.com/xuri/excelize/v2"
)

// maxSheetCells bounds a sheet with each row padded out to its last cell, as excelize
// holds it in over a hundred bytes a cell. A sheet of maxBytes has fewer that are filled.
const maxSheetCells = 16_000_000

// checkArchive goes by the archive's directory alone, so it unpacks nothing.
// archive/zip refuses a part that turns out longer than the directory says.
func checkArchive(path string, data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(path, err)
	}
	var unpacked uint64
	isWorkbook, other := false, "not an xlsx workbook"
	for _, part := range archive.File {
		if unpacked += min(part.UncompressedSize64, maxBytes+1); unpacked > maxBytes {
			return tooLarge(path)
		}
		switch name := strings.ToLower(part.Name); {
		case strings.HasPrefix(name, "xl") && strings.HasSuffix(name, "workbook.xml"):
			isWorkbook = true
		case name == "mimetype":
			other = "an OpenDocument file (.ods)"
		case name == "xl/workbook.bin":
			other = "a binary workbook (.xlsb)"
		}
	}
	if !isWorkbook {
		return invalidf("%s: this is %s; %s", path, other, saveAsAdvice)
	}
	return nil
}

// checkSheets measures each sheet's XML, which takes a hundredth of the time of parsing it.
// The filled rows that it misses are counted later.
func (w *workbook) checkSheets() error {
	for _, part := range w.Pkg.Range {
		content, _ := part.([]byte)
		if bytes.Count(content, []byte("</c></row>")) > maxRows+1 {
			return tooManyRows(w.path)
		}
		if paddedCells(content) > maxSheetCells {
			return invalidf("%s: a sheet spans more than the limit of %d million cells; delete the unused columns to the right of its table",
				w.path, maxSheetCells/1_000_000)
		}
	}
	return nil
}

func paddedCells(sheet []byte) (total int) {
	const cellStart = `<c r="`
	for row := range bytes.SplitSeq(sheet, []byte("</row>")) {
		if last := bytes.LastIndex(row, []byte(cellStart)); last >= 0 {
			name, _, _ := bytes.Cut(row[last+len(cellStart):], []byte(`"`))
			column, _, _ := excelize.CellNameToCoordinates(string(name))
			total += max(column, 0)
		}
	}
	return total
}
