name: asked
minimize: y
parameters: {t: {min: 0, max: 1}}
