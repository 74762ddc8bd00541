package table

import (
	"encoding/xml"
	"path"
	"strings"
)

// part returns a file of the workbook's archive, as it was read or last written.
func (w *workbook) part(name string) []byte {
	stored, _ := w.Pkg.Load(name)
	content, _ := stored.([]byte)
	return content
}

// related returns the parts that a part refers to, by the reference's identifier.
func (w *workbook) related(name string) map[string]string {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	folder, base := path.Split(name)
	_ = xml.Unmarshal(w.part(folder+"_rels/"+base+".rels"), &list) // A part need not refer to any.
	parts := map[string]string{}
	for _, link := range list.Relationship {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(link.Target, `\`, "/"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		parts[link.ID] = target
	}
	return parts
}

// partOf returns the name of the part that holds a sheet.
func (w *workbook) partOf(sheet string) string {
	if w.parts == nil {
		w.parts = map[string]string{}
		related := w.related("xl/workbook.xml")
		for _, entry := range w.WorkBook.Sheets.Sheet {
			w.parts[entry.Name] = related[entry.ID]
		}
	}
	return w.parts[sheet]
}
