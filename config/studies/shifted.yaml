# Domain shift: P is medical abstracts, and the test positives are newsgroup posts about medicine.
# docs/reproduction.md lists the files required in data/.
datasets:
  shifted:
    positive: {path: data/ohsumed/ohsumed-first-20000-docs.tar.xz, classes: [C02, C03]}
    unlabeled:
      corpus: 20newsgroups
      classes: [alt.atheism, comp.graphics, misc.forsale, rec.autos, sci.space, talk.politics.guns]
    test_positive: {corpus: 20newsgroups, classes: sci.med}
    test_negative:
      corpus: 20newsgroups
      classes: [comp.windows.x, rec.sport.hockey, sci.electronics, talk.politics.misc]
text: {tokens: letters}
learners: [S-SVM, Roc-SVM, Roc-EM, NB-SVM, NB-EM]
estimates: false
