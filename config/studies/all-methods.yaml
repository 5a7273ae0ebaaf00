# Compares every selector and extractor with the paper's four rankings, on 20 Newsgroups.
# docs/selectors.md describes them.
datasets:
  20newsgroups:
    labeled: {corpus: 20newsgroups}
    topics: [sci.med]

text: {tokens: letters}
selectors: [
  cf, df, cf_idf, tf_df, variance, term_strength, random,
  information_gain, mutual_information, chi2, fisher, correlation, bns,
  forward, backward, exhaustive, lasso, forest, hybrid_ranking, hybrid_subset,
  pca, kernel_pca, poly_pca, lda, kernel_lda, poly_lda, clusters,
]
# Wrapper searches and extractors differ most at small sizes.
sizes: [10, 50, 200, 1000, 5000]
learners: [rocchio+em, rocchio+svmis, spy+em, spy+svmis]
seeds: [0, 1]
estimates: false
