minimize: y
maximize: [z]
match: {w: 2}
reference: {y: 10}
parameters: {x: {min: 0, max: 1}}
seed: 1
