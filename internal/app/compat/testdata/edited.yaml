name: asked
minimize: y
parameters:
  x: {min: 0, max: 1, was: t}
  stirred: {values: [true, false], past: false}
