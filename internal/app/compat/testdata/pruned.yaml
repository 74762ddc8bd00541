minimize: loss
parameters: {x: {min: 1, max: 9, type: int}, z: {min: 0, max: 1}}
command: [sh, -c, 'for i in 1 2 3 4 5 6 7 8; do echo epoch=$i loss={x}; sleep 0.01; done']
start: [{x: 1, z: 0}, {x: 2, z: 0}, {x: 9, z: 0}, {x: 8, z: 0}]
prune: {step: epoch}
policy: random
budget: 8
seed: 1
