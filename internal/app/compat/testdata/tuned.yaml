# The keys of a tuned command, and every kind of parameter.
name: tuned
minimize: loss
parameters:
  x: {min: 0, max: 1, type: real}
  rate: {min: 1e-5, max: 0.1, log: true}
  layers: {min: 1, max: 8, type: int}
  share: {min: 0, max: 0.5, step: 0.05}
  batch: {values: [16, 32, 64], scale: log}
  solver: {values: [adam, "=é'\""]}
  bias: {values: [true, false]}
  decay: {min: 0, max: 1, when: solver == "adam"}
constraints: [layers * batch <= 512, memory <= 100]
cost: wall_seconds
command: [sh, -c, 'test $LODE_TRIAL != 2 && echo "loss={x} size={layers} slot {slot} $GREETING" && echo "used {layers}" >&2']
env: {GREETING: "trial {trial} é"}
setup: ["true"]
cleanup: ["true"]
results:
  memory: {pattern: 'used (\S+)', from: stderr, take: max}
baseline: {x: 2, rate: 0.01, layers: 2, share: 0, batch: 16, solver: adam, bias: true, decay: 0.5}
confirm: 2
start:
  - {x: 0, rate: 0.0012345678901234567, layers: 1, share: 0.35, batch: 32, solver: adam, bias: false, decay: 1}
stop: {target: -1, patience: 100, after: 2h, gain: 1e-9}
budget: 8
initial: 5
replicates: false
seed: 7
policy: auto
