# The best oven for a coating depends on the day's humidity. The results are simulated:
# hardness peaks at a temperature of 100 + humidity, and at 30 minutes.
#   lode best examples/context/study.yaml examples/context/results.csv --given humidity=70
maximize: hardness

parameters:
  temperature: {min: 110, max: 190, step: 1}
  minutes: {min: 10, max: 60, step: 1}
  humidity: {min: 20, max: 80, role: context}
