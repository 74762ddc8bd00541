# Tunes the training of the small network in this folder: lode run examples/train/study.yaml
# The program prints epoch=3 loss=0.52 as it goes, so a hopeless trial can be ended early.
minimize: loss

parameters:
  rate: {min: 1e-4, max: 1, log: true}
  momentum: {min: 0, max: 0.99}
  decay: {min: 1e-5, max: 1, log: true}
  scale: {min: 0.1, max: 30, log: true}
  hidden: {min: 4, max: 64, log: true, type: int}

command: [go, run, ., "-rate={rate}", "-momentum={momentum}", "-decay={decay}", "-scale={scale}", "-hidden={hidden}"]
prune: {step: epoch}
budget: 60
