package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// items is a body that is a long array, to be checked an item at a time. Checked whole,
// 32 MB of bad items would take a minute and gigabytes to refuse.
type items[T any] struct{ text []byte }

func (b *items[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return errors.New("expected an array")
	}
	b.text = bytes.Clone(data)
	return nil
}

func (items[T]) Schema(schemas huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeArray, Items: schemas.Schema(reflect.TypeFor[T](), true, "")}
}

// each passes the items to use in order, with their locations, and stops at the first fault.
func (b items[T]) each(schemas huma.Registry, use func(location string, item T) error) error {
	schema, decoder := b.Schema(schemas).Items, json.NewDecoder(bytes.NewReader(b.text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for i := 0; decoder.More(); i++ {
		var (
			text   json.RawMessage
			loose  any
			item   T
			faults huma.ValidateResult
		)
		location := fmt.Sprintf("body[%d]", i)
		if err := decoder.Decode(&text); err != nil {
			return err
		} else if len(text) > largestBody {
			return refusal(http.StatusRequestEntityTooLarge, location, "larger than the limit of 1 MB for one item")
		} else if err := json.Unmarshal(text, &loose); err != nil {
			return refusal(http.StatusUnprocessableEntity, location, err.Error())
		}
		huma.Validate(schemas, schema, huma.NewPathBuffer([]byte(location), len(location)), huma.ModeWriteToServer, loose, &faults)
		if len(faults.Errors) > 0 {
			return huma.Error422UnprocessableEntity("validation failed", faults.Errors...)
		} else if err := json.Unmarshal(text, &item); err != nil {
			return refusal(http.StatusUnprocessableEntity, location, err.Error())
		} else if err := use(location, item); err != nil {
			return err
		}
	}
	return nil
}
