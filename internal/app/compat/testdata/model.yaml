minimize: y
parameters: {x: {min: 0, max: 1}}
model: {kernel: matern32, warp: none, hyperparameters: sample, modulated: false, noise: 0.1, mean: 1, signal: {min: 0.5, max: 2}, lengthscales: {x: 0.3}}
policy: {name: ucb, kappa: 2, search: swarm}
initial: 2
