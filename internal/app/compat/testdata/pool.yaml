minimize: y
candidates: results.csv
parameters: [x]
