# Finds one setting for three inputs of different sizes: lode run examples/compress/workloads.yaml
minimize: milliseconds
average: geometric

parameters:
  level: {min: 1, max: 9, type: int}
  block_kb: {min: 4, max: 1024, log: true, type: int}
  package: {values: [net/http, unicode, strings], role: workload}

constraints:
  - percent <= 30   # on each of them

command: [go, run, ., "-level={level}", "-block={block_kb}", "-package={package}"]
baseline: {level: 6, block_kb: 64}
confirm: 3
budget: 30
