package store

import "strings"

// insert stores count rows, for each of which row returns the values of some columns.
func (tx transaction) insert(table, columns string, count int, row func(i int) []any) error {
	each := min(count, tx.dialect.rowsPerInsert)
	if each == 0 {
		return nil
	}
	statement, err := tx.Prepare(tx.insertion(table, columns, each))
	if err != nil {
		return err
	}
	defer statement.Close() //nolint:errcheck // Each Exec has reported its own error.
	var values []any
	for i := range count {
		if values = append(values, row(i)...); (i+1)%each != 0 {
			continue
		}
		if _, err := statement.Exec(values...); err != nil {
			return err
		}
		values = values[:0]
	}
	if len(values) > 0 {
		_, err = tx.Exec(tx.insertion(table, columns, count%each), values...)
	}
	return err
}

func (tx transaction) insertion(table, columns string, rows int) string {
	tuples, markers := make([]string, rows), make([]string, strings.Count(columns, ",")+1)
	for i := range tuples {
		for j := range markers {
			markers[j] = tx.dialect.marker(i*len(markers) + j + 1)
		}
		tuples[i] = "(" + strings.Join(markers, ", ") + ")"
	}
	return "INSERT INTO " + table + " (" + columns + ") VALUES " + strings.Join(tuples, ", ")
}
