# Tunes Go's garbage collector and a cache for the program in this folder: lode run examples/gc/study.yaml
# Collecting less often saves time and takes memory, and the cost is their product.
minimize: mb_seconds

parameters:
  gogc: {min: 10, max: 3000, log: true, type: int}       # heap growth between collections, in per cent
  limit_mb: {min: 16, max: 256, log: true, type: int}    # near this size the collector works harder
  cache: {min: 10, max: 20000, log: true, type: int}     # pages kept
  presize: {values: [false, true]}

env: {GOGC: "{gogc}", GOMEMLIMIT: "{limit_mb}MiB"}
command: [go, run, ., "-cache={cache}", "-presize={presize}"]

# Go's defaults, in effect with no limit, and the program's own. Fresh runs measure the gain on them.
baseline: {gogc: 100, limit_mb: 65536, cache: 1000, presize: false}
confirm: 10
budget: 30
