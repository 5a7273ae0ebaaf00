# Liu et al. 2003: varies the label frequency, `gamma`, with no stemming and no feature selection.
datasets:
  20newsgroups-liu:
    labeled: {corpus: 20newsgroups}
    topics: all
    split: {gamma: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]}
text: {stopwords: english, stemmer: none, tokens: letters}
selectors: [df]
sizes: [all]
estimates: false
