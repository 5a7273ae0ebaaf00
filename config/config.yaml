# The default study: Kaboutari et al.'s experiment, on 20 Newsgroups.
# Every key is described in config/README.md.
datasets:
  20newsgroups:
    labeled: {corpus: 20newsgroups}
    topics: [sci.med]

text: {stopwords: english, tokens: letters}
selectors: [cf, df, cf_idf, tf_df]
sizes: [200, 400, 600, 1000, 2000, 3000, 5000, 10000]
learners: [
  spy+em, spy+isvm, spy+svmis,
  cosine_rocchio+em, cosine_rocchio+isvm, cosine_rocchio+svmis,
  1dnf+em, 1dnf+isvm, 1dnf+svmis,
  nb+em, nb+isvm, nb+svmis,
  rocchio+em, rocchio+isvm, rocchio+svmis,
]
seeds: [0]
