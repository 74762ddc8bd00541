minimize: y
parameters: {x: {min: 0, max: 1}}
policy: {name: pi, margin: 0.1}
initial: 2
