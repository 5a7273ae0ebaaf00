# Varies the class prior of U, down to 0. The paper's U, a web sample, had almost no positives.
datasets:
  20newsgroups-hidden:
    labeled: {corpus: 20newsgroups}
    topics: [comp.graphics, comp.windows.x, misc.forsale, rec.autos, rec.sport.hockey,
             sci.crypt, sci.electronics, sci.med, sci.space, soc.religion.christian]
    # The paper's proportions, scaled down so that one newsgroup suffices for the largest prior.
    split: {hidden: [0, 0.01, 0.05, 0.1], positive: 297, unlabeled: 3135,
            test_positive: 330, test_negative: 1375}
text: {tokens: letters}
learners: [S-SVM, Roc-SVM, Roc-EM, NB-SVM, NB-EM]
seeds: [0, 1, 2, 3, 4]
estimates: false
