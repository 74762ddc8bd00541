package store

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// faultyAddress stands for an address that cannot be parsed, as any part of that may be the password.
const faultyAddress = "the database's address"

func parseAddress(address string) (*pgx.ConnConfig, error) {
	const expected = "expected postgres://USER:PASSWORD@HOST:PORT/DATABASE?OPTION=VALUE, with any of @ : / ? # % & within a part percent-encoded"
	scheme, rest, _ := strings.Cut(address, "://")
	if scheme != "postgres" && scheme != "postgresql" {
		return nil, refuse(faultyAddress, expected+"; or the path of an SQLite file")
	}
	// The rest of a password with one of these would be taken for the host or the database, and shown.
	if at := strings.LastIndex(rest, "@"); at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, refuse(faultyAddress, expected)
	}
	config, err := pgx.ParseConfig(address)
	if err == nil && hostAddresses(config) != "" {
		if network, _ := pgconn.NetworkAddress(config.Host, config.Port); network == "unix" { // No host was named.
			config, err = pgx.ParseConfig(withOption(address, "host", hostAddresses(config)))
		}
	}
	if unread, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, refuse(faultyAddress, unread.Error())
	} else if err != nil { // pgx's own message may quote the password.
		return nil, refuse(faultyAddress, expected+", and with options that PostgreSQL knows")
	}
	if err := applyOptions(config); err != nil {
		return nil, refuse(faultyAddress, err.Error())
	}
	return config, nil
}

func describeServer(config *pgx.ConnConfig) string {
	name := fmt.Sprintf("postgres://%s@%s/%s", config.User, net.JoinHostPort(config.Host, strconv.Itoa(int(config.Port))), config.Database)
	if schema := config.RuntimeParams["search_path"]; schema != "" {
		name += "?search_path=" + schema
	}
	return name
}
