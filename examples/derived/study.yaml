# The most yield for the money, at a price of at most 60. The results are simulated.
#   lode suggest examples/derived/study.yaml examples/derived/results.csv -n 3
maximize: value

parameters:
  palladium: {min: 0.5, max: 5, step: 0.1}
  base: {min: 1, max: 4, step: 0.1}
  ligand: {values: [XPhos, dppf]}

derived:
  price: 10 + 12 * palladium + 2 * base + 15 * (ligand == "XPhos")
  value: yield / price

constraints:
  - price <= 60
  - yield >= 50
