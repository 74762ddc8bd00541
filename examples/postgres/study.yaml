# Tunes PostgreSQL for two workloads: sh prepare.sh, lode run study.yaml, lode simplify study.yaml
maximize: tps
average: geometric
parameters:
  load: {values: [orders, report], role: workload}
  shared_buffers: {min: 32, max: 512, log: true, type: int, default: 128}
  work_mem: {min: 1, max: 128, log: true, type: int, default: 4}
  wal_buffers: {min: 1, max: 32, log: true, type: int, default: 4}
  random_page_cost: {min: 1, max: 4, step: 0.5, default: 4}
  synchronous_commit: {values: [on, off], default: on}
  wal_compression: {values: [off, pglz], default: off}
  jit: {values: [on, off], default: on}
  workers: {values: [0, 2], default: 2}
baseline: {}
templates: {config: postgresql.conf.in}
setup: [pg_ctl, start, -D, data, -l, server.log, -o, "--config-file={config}"]
command: [sh, -c, 'exec pgbench -h "$PWD/data" -n -T 2 -f "$0.sql" postgres', "{load}"]
cleanup: [pg_ctl, stop, -D, data]
budget: 40
confirm: 6
