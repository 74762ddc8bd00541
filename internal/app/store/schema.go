package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

const (
	// latestFormat is the number of the last migration: a file in migrations or, where SQL cannot say it, a function.
	latestFormat = 3
	// formatTable lists the migrations applied, and marks a database as lode's.
	formatTable = "lode_format"
)

//go:embed migrations/*.sql
var migrations embed.FS

// upgrade brings the database to the latest format. Any number of processes may try at
// once: a migration commits for one of them, and the others see that the format has moved on.
func (s *Store) upgrade(ctx context.Context, create bool) error {
	var (
		failure  error
		failedAt int
	)
	for {
		format, err := s.format(ctx)
		switch {
		case err != nil:
			return err
		case format == latestFormat:
			return nil
		case format > latestFormat:
			return refuse(s.name, fmt.Sprintf(
				"written by a newer lode (format %d; this one reads up to %d), so it was left as it is; upgrade lode",
				format, latestFormat))
		case format == 0 && !create:
			return ErrNotFound
		case failure != nil && format == failedAt:
			return failure
		}
		failure, failedAt = s.migrate(ctx, latestFormat), format
	}
}

// format returns the number of the last migration applied, and writes nothing.
func (s *Store) format(ctx context.Context) (format int, err error) {
	err = s.whenFree(ctx, func() error {
		var objects, marks int
		err := s.db.QueryRow("SELECT count(*), count(*) FILTER (WHERE name = $1) FROM ("+s.backend.dialect().tables+") AS listed", formatTable).
			Scan(&objects, &marks)
		switch {
		case err != nil:
			return err
		case objects == 0:
			return s.backend.checkSight(s.db)
		case marks == 0:
			return refuse(s.name, s.backend.dialect().foreign)
		default:
			return s.db.QueryRow("SELECT max(version_id) FROM " + formatTable).Scan(&format)
		}
	})
	return format, err
}

func (s *Store) migrate(ctx context.Context, format int64) error {
	dialect := s.backend.dialect()
	versions, err := database.NewStore(dialect.migrations, formatTable)
	if err != nil {
		return err
	}
	err = s.whenFree(ctx, func() error {
		if dialect.setUp != "" {
			if _, err := s.db.Exec(dialect.setUp); err != nil {
				return err
			}
		}
		return s.locking(noStudy, func(tx transaction) error { return createFormatTable(ctx, tx, versions) })
	})
	if err != nil {
		return err
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectCustom, s.db, files, goose.WithStore(versions),
		goose.WithGoMigrations(goose.NewGoMigration(3, &goose.GoFunc{RunTx: toFormat3}, nil)))
	if err != nil {
		return err
	}
	return s.whenFree(ctx, func() error {
		_, err := provider.UpTo(ctx, format)
		return err
	})
}

// createFormatTable makes goose's table ahead of goose, which has no lock for SQLite. The
// unique index rolls back a migration that another process has just applied.
func createFormatTable(ctx context.Context, tx transaction, versions database.Store) error {
	var exists bool
	err := tx.QueryRow("SELECT count(*) > 0 FROM ("+tx.dialect.tables+") AS listed WHERE name = $1", formatTable).Scan(&exists)
	if err != nil || exists {
		return err
	}
	if err := versions.CreateVersionTable(ctx, tx); err != nil {
		return err
	}
	if _, err := tx.Exec("CREATE UNIQUE INDEX lode_format_once ON " + formatTable + " (version_id)"); err != nil {
		return err
	}
	if err := versions.Insert(ctx, tx, database.InsertRequest{Version: 0}); err != nil {
		return err
	}
	return tx.Commit()
}
