# A kernel on a new GPU. The numbers are made up.
#   lode suggest study.yaml -n 3          the first points, from the earlier studies alone
#   lode model study.yaml results.csv     how far ten new results bear each out
minimize: ms
parameters:
  block: {values: [16, 32, 64, 128, 256, 512]}
  unroll: {values: [1, 2, 4, 8, 16]}
  prefetch: {min: 0, max: 1, step: 0.01}
learn_from: [old-gpu.csv, other-kernel.csv]
