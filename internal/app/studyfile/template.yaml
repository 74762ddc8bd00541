# A lode study. Edit the objective, the parameters and the command, then give this file to "lode run".

# The study's key in its database.
name: STUDY_NAME

# The result to improve; the command prints it as loss=0.25. There are also "maximize: NAME" and "match: {NAME: TARGET}".
# lode measures wall_seconds, cpu_seconds and max_rss_mb itself, so those need no printing.
minimize: loss

parameters:
  rate: {min: 1e-5, max: 0.1, log: true}    # searched by ratios
  layers: {min: 1, max: 8, type: int}       # whole numbers
  dropout: {min: 0, max: 0.5, step: 0.05}   # 0, 0.05, 0.1, ...
  batch: {values: [16, 32, 64]}             # ordered levels
  solver: {values: [adam, sgd]}             # categories

# Runs in this file's folder, with no shell. {name} becomes a parameter's value, and needs quotes.
command: [python3, train.py, "--rate={rate}", "--layers={layers}", "--dropout={dropout}", "--solver={solver}"]
env: {BATCH: "{batch}"}

# Trials in all. Raise it and run again to go on.
budget: 50

# Today's settings. After the search, fresh runs of these and of the winner measure the gain.
# baseline: {rate: 0.01, layers: 4, dropout: 0, batch: 64, solver: adam}
# confirm: 10

# constraints:
#   - layers * batch <= 256   # on parameters: never broken
#   - max_rss_mb <= 4000      # on a result: learned

# prune: {step: epoch}              # ends a hopeless trial early, if the command prints epoch=3 loss=0.9 as it goes
# stop: {patience: 20, after: 2h}   # ends the search before the budget is spent

# Points to try first.
# start:
#   - {rate: 0.001, layers: 2, dropout: 0.1, batch: 32, solver: adam}

# seed: 1             # makes the search repeatable
# initial: 8          # space-filling trials before the model leads
# policy: auto        # how the next point is chosen; with options: {name: ucb, kappa: 2}
# model:              # what is left out is learned from the results
#   noise: 0          # for a result that is the same on every run; "varying" if some settings are noisier
#   lengthscales: {dropout: {min: 0.1, max: 1}}   # how far a parameter must move to matter

# Suggest only the rows of a table. "parameters" may then just list its columns: [rate, layers].
# candidates: pool.csv

# Results of related tasks, as tables or study files, to start from. They use no budget.
# learn_from: [last-year.csv]
