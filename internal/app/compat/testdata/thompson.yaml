minimize: y
parameters: {x: {min: 0, max: 1}}
policy: {name: thompson, method: pathwise}
initial: 2
