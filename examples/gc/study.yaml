# Tunes Go's garbage collector and a cache for the program in this folder.
# Collecting less often saves time and takes memory, and the cost is their product.
minimize: mb_seconds

parameters:
  gogc: {min: 10, max: 3000, log: true, type: int}       # heap growth between collections, in per cent
  limit_mb: {min: 16, max: 256, log: true, type: int}    # near this size the collector works harder
  cache: {min: 10, max: 20000, log: true, type: int}     # pages kept
  presize: {values: [false, true]}

env: {GOGC: "{gogc}", GOMEMLIMIT: "{limit_mb}MiB"}
command: [go, run, ., "-cache={cache}", "-presize={presize}"]

# Go's default GOGC and the program's own defaults, for comparison.
start: [{gogc: 100, limit_mb: 256, cache: 1000, presize: false}]
budget: 30
