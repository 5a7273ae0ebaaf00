# Card fraud in synthetic transactions (see generate.py). In this directory, run:
#   pusift run --configfile study.yaml --cores 2
datasets:
  cards:
    kind: panel
    labeled: transactions.csv
    entity: card
    time: when
    value: amount
    category: category
    label: fraud
    test_from: 2024-03-01
    split: {gamma: 0.5}
    alarms_per_day: 2

selectors: [variance]
sizes: [all]
learners: [bagging, rocchio+svmis]
settings:
  bagging: {base: trees}
