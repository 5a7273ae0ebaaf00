# In this directory, run: pusift run --configfile study.yaml --cores 2
# make_data.py generates the synthetic data.
datasets:
  bottles:
    kind: process
    measurements: bottles.csv
    value: ml
    subgroup: sample
    baseline: 20
    specification: {lower: 495, upper: 505, target: 500}
