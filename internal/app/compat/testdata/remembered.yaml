name: asked
minimize: y
parameters:
  x: {min: 0, max: 1}
  stirred: {values: [true, false]}
