package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgconn"
)

// CheckNamedValue implements [driver.NamedValueChecker]. It quotes text that the database's encoding, such as
// LATIN1, cannot hold. Other text stays as it is, so a name is found in the one form that it can have.
func (s *session) CheckNamedValue(argument *driver.NamedValue) (err error) {
	if s.wire().ParameterStatus("server_encoding") == "UTF8" {
		return nil
	}
	if argument.Value, err = driver.DefaultParameterConverter.ConvertValue(argument.Value); err != nil {
		return err
	}
	text, _ := argument.Value.(string)
	for _, character := range text {
		if character < utf8.RuneSelf {
			continue
		}
		holds, known := s.holds[character]
		if !known {
			if holds, err = s.echoes(character); err != nil {
				return err
			}
			s.holds[character] = holds
		}
		if !holds {
			argument.Value = quotedInASCII(unquoted(text))
			break
		}
	}
	return nil
}

// echoes reports whether the server gives a character back unchanged.
func (s *session) echoes(character rune) (bool, error) {
	ctx, begin, undo := context.Background(), "BEGIN", "ROLLBACK"
	if s.inTransaction() {
		begin, undo = "SAVEPOINT echo", "ROLLBACK TO echo; RELEASE echo"
	}
	if err := s.wire().Exec(ctx, begin).Close(); err != nil {
		return false, err
	}
	echo := s.wire().ExecParams(ctx, "SELECT $1::text", [][]byte{[]byte(string(character))}, nil, nil, nil).Read()
	if refusal, ok := errors.AsType[*pgconn.PgError](echo.Err); echo.Err != nil && (!ok || refusal.Code != untranslatableCharacter) {
		return false, echo.Err
	}
	return len(echo.Rows) == 1 && string(echo.Rows[0][0]) == string(character), s.wire().Exec(ctx, undo).Close()
}
