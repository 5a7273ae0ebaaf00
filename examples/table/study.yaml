# In this directory, run: pusift run --configfile study.yaml --cores 2
# make_data.py generates the synthetic data.
datasets:
  machines:
    kind: table
    labeled: machines.csv
    label: status
    topics: [failed]
    split: {gamma: 0.4}
    encoding: {box_cox: [vibration]}
selectors: [fisher, variance]
sizes: [2, 4, 8]
learners: [rocchio+em, spy+svmis]
