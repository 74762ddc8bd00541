minimize: y
parameters: {x: {min: 0, max: 1}}
policy: {name: lipschitz, constant: 9, epsilon: 0.1}
initial: 2
