package table

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
)

// File is a table held in memory, such as an upload. Its methods never touch the disk.
type File struct {
	// Name stands for the file in messages. Its extension gives a new table its format.
	Name string
	Data []byte
}

// Load reads a file from the disk. A missing one gives an error that also matches fs.ErrNotExist.
func Load(path string) (File, error) {
	data, err := readFile(path)
	return File{path, data}, err
}

// open reads the table that best answers a query. It goes by the content, since a file's name often lies.
func (f File) open(q query) (*table, error) {
	switch {
	case len(f.Data) > maxBytes:
		return nil, tooLarge(f.Name)
	case f.isWorkbook():
		return parseWorkbook(f.Name, f.Data, q)
	case bytes.HasPrefix(f.Data, []byte("\xd0\xcf\x11\xe0")):
		return nil, invalidf("%s: this is an old .xls workbook, or one with a password; %s", f.Name, saveAsAdvice)
	case isJSON(f.Name, f.Data):
		return nil, invalidf("%s: this is JSON, where CSV, TSV or xlsx is needed", f.Name)
	default:
		return parseText(f.Name, f.Data, q)
	}
}

func (f File) isWorkbook() bool { return bytes.HasPrefix(f.Data, []byte("PK\x03\x04")) }

const saveAsAdvice = "save it as plain .xlsx or as CSV"

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer file.Close() //nolint:errcheck // nothing was written
	info, err := file.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info.Size() > maxBytes {
		return nil, tooLarge(path)
	}
	// A pipe has no size, so the read is bounded as well.
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, maxBytes+1)); err != nil {
		return nil, unreadable(path, err)
	}
	if data.Len() > maxBytes {
		return nil, tooLarge(path)
	}
	return data.Bytes(), nil
}

func unreadable(path string, err error) error {
	return invalidf("%s: cannot be read: %w", path, withoutPath(err))
}

// withoutPath strips the operation and path from an error of the file system.
func withoutPath(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		return linkError.Err
	}
	return err
}
