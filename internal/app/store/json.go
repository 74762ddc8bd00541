package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// jsonColumn reads and writes a Go value as JSON text.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

// Value implements [driver.Valuer].
func (c jsonColumn[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

// Scan implements [database/sql.Scanner].
func (c jsonColumn[T]) Scan(source any) error {
	text, ok := source.(string)
	if !ok {
		return fmt.Errorf("expected JSON text, found %T", source)
	}
	return json.Unmarshal([]byte(unquoted(text)), c.value)
}
