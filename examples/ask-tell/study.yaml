# The shape of a can that holds one litre with the least metal. lode runs nothing here:
# tune.sh or tune.py asks for settings, measures them and tells the result.
minimize: metal_cm2
parameters:
  radius_cm: {min: 2, max: 15, step: 0.05}
  lid: {values: [thin, thick]}
