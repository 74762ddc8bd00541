#!/bin/sh
# Makes a database of 200,000 accounts in ./data. PostgreSQL's programs must be on PATH, and it will not run as root.
set -e
initdb --auth=trust data
pg_ctl start -D data -l server.log -o "-h '' -k ."
trap 'pg_ctl stop -D data' EXIT
pgbench -h "$PWD/data" --initialize --scale 2 postgres
