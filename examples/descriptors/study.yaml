# Twelve ligands, of which six have been tried. The numbers are made up.
#   lode suggest study.yaml results.csv -n 3
maximize: yield
parameters:
  ligand: {descriptors: ligands.csv}
  temperature: {min: 60, max: 120, step: 10}
