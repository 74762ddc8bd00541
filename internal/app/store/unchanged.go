package store

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/lode/lode"
)

// ReadStudy returns a study and its trials, or ErrNotFound, and leaves the database as it is. One of
// an older format is upgraded in memory, so the release that wrote it can still open it.
func ReadStudy(ctx context.Context, place, name string) (study Study, trials []lode.Trial, err error) {
	s, err := connect(ctx, place, false)
	if err != nil {
		return study, nil, err
	}
	format, err := s.format(ctx)
	if err == nil && format > 0 && format < latestFormat {
		err = s.upgradeInMemory(ctx, errors.ErrUnsupported)
	} else if err == nil {
		err = s.upgrade(ctx, false) // It has nothing to do but refuse a newer format, or none.
	}
	if err == nil {
		study, err = s.Find(ctx, name)
	}
	if err == nil {
		trials, _, err = s.Changes(ctx, study.ID, 0)
	}
	return study, trials, errors.Join(err, s.Close())
}

// inMemory is the backend of a copy that stands in for a database.
type inMemory struct {
	sqliteFile
	original backend
	refusal  error
}

func (m inMemory) begin(*sql.DB, int64) (transaction, error) { return transaction{}, m.refusal }

func (m inMemory) presence() (*presence, error) { return m.original.presence() }

// upgradeInMemory makes the store read an upgraded copy of its database, and answer any change with a refusal.
func (s *Store) upgradeInMemory(ctx context.Context, refusal error) error {
	format, err := s.format(ctx)
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1) // Each connection would have a database of its own.
	copied := &Store{db: db, backend: sqliteFile{s.name}, name: s.name, Notice: func(string) {}, line: newLine()}
	if err = copied.migrate(ctx, int64(format)); err == nil {
		err = s.readAtOnce(ctx, func(from querier) error {
			return copied.write(ctx, noStudy, func(to transaction) error { return copyTables(from, to) })
		})
	}
	if err == nil {
		err = copied.upgrade(ctx, false)
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	original := s.db
	s.db, s.backend = db, inMemory{sqliteFile{s.name}, s.backend, refusal}
	return original.Close()
}

// copyTables fills the tables of an empty SQLite database from another of the same format.
func copyTables(from querier, to transaction) error {
	var tables string
	err := to.QueryRow("SELECT group_concat(name) FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('receipts', 'sqlite_sequence', $1)", formatTable).Scan(&tables)
	if err != nil {
		return err
	}
	for table := range strings.SplitSeq(tables, ",") {
		var (
			columns []string
			all     [][]any
		)
		err := eachRow(from, func(rows *sql.Rows) (err error) {
			if columns, err = rows.Columns(); err != nil {
				return err
			}
			row, err := scanAll(rows, len(columns))
			all = append(all, row)
			return err
		}, "SELECT * FROM "+table)
		if err == nil {
			err = to.insert(table, strings.Join(columns, ", "), len(all), func(i int) []any { return all[i] })
		}
		if err != nil {
			return err
		}
	}
	return nil
}
