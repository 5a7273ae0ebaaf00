# The paper's grid on five corpora. The first two, and their cached results, are those of paper.yaml.
# docs/reproduction.md lists the files required in data/.
datasets:
  20newsgroups:
    labeled: {corpus: 20newsgroups}
    topics: all
  reuters:
    labeled: {corpus: reuters-r8}
    topics: [acq, crude, earn, interest, money-fx, ship, trade]
  webkb:
    labeled: {path: data/webkb/webkb.tar.xz, label: -2}
    topics: [course, faculty, project, student]
  dmoz:
    labeled: data/dmoz/Dmoz-Health.csv
    topics: [Addictions, Animal, Conditions, Mental, Nursing, Nutrition]
  ohsumed:
    labeled: data/ohsumed/ohsumed-first-20000-docs.tar.xz
    # There is no diabetes class. The union of metabolic (C18) and endocrine (C19) diseases is a proxy.
    topics: [[C18, C19], C04, C06, C14]
text: {tokens: letters}
seeds: [0, 1, 2, 3, 4]
