# Worn machines in synthetic vibration series (see generate.py). In this directory, run:
#   pusift run --configfile study.yaml --cores 2
datasets:
  machines:
    kind: series
    labeled: vibrations.csv
    id: machine
    time: step
    value: level
    label: state
    topics: [worn]
    split: {gamma: 0.5}

selectors: [fisher, pca]
sizes: [2, 5, 10, all]
learners: [rocchio+svmis, spy+em, bagging]
