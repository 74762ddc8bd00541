# Tunes the same network with short trainings as a cheap guide: lode run examples/train/fidelity.yaml
# The budget is the cost of 20 trainings of 50 epochs, and only those can be recommended.
minimize: loss

parameters:
  rate1: {min: 1e-4, max: 1, log: true}
  rate2: {min: 1e-4, max: 1, log: true}
  rate3: {min: 1e-4, max: 1, log: true}
  scale1: {min: 0.1, max: 30, log: true}
  scale2: {min: 0.1, max: 30, log: true}
  scale3: {min: 0.1, max: 30, log: true}
  mean_window: {min: 1, max: 300, log: true}
  square_window: {min: 2, max: 10000, log: true}
  batch: {min: 2, max: 200, log: true, type: int}
  epochs: {min: 1, max: 50, type: int, role: fidelity}

command: [go, run, ., "-rate1={rate1}", "-rate2={rate2}", "-rate3={rate3}",
  "-scale1={scale1}", "-scale2={scale2}", "-scale3={scale3}",
  "-mean-window={mean_window}", "-square-window={square_window}", "-batch={batch}", "-epochs={epochs}"]
budget: 20
