# liu2003.yaml on the raw posts, without the headers and signatures, which leak the label.
# docs/reproduction.md lists the files required in data/.
datasets:
  20newsgroups-stripped:
    labeled: {path: data/20newsgroups/20news-bydate.tar.xz, strip: [headers, signatures]}
    topics: all
    split: {gamma: [0.3, 0.7]}
text: {stopwords: english, stemmer: none, tokens: letters}
selectors: [df]
sizes: [all]
learners: [spy+isvm, spy+svmis, rocchio+isvm, rocchio+svmis, nb+isvm, nb+svmis]
estimates: false
