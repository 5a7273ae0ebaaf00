# The names that the manual of commit e986c67 shows. Each must keep working: add, never remove.
# A value is a list of names, separated by whitespace.

# By module or class, the attributes, with dataclass fields and properties.
attributes:
  pusift: >
    AmbiguousFeaturesWarning AutoPU BaggingPU BiasedSVM ElkanNoto FeatureExtractor FeatureSelector
    NNPU NothingLearnedWarning TextVectorizer TwoStep WeightedElkanNoto find_positives
    lee_liu_score lee_liu_scorer load_model
  pusift.errors: CannotFit InputError
  pusift.files.tables: read_table
  pusift.ingest.documents: Document Skipped
  pusift.ingest.documents:Document: text
  pusift.ingest.documents:Skipped: reason
  pusift.ingest.read: read_documents
  pusift.learn.build: build_learner
  pusift.learn.prior: best_bin elkan_noto estimate_share levelling_curve
  pusift.learn.sample: LinearModel Rows Sample
  pusift.learn.sample:LinearModel: decision
  pusift.process.capability: capability
  pusift.process.charts: control_charts
  pusift.process.settings: Specification
  pusift.process.subgroups:Subgroups: baseline_values names of sigma
  pusift.select.training: Projection Ranking
  pusift.select.training:Projection: transform
  pusift.serial.panel.pci: RollingPci
  pusift.serial.series.features: series_features
  pusift.tables.estimators: BoxCox Discretiser RareCategoryMerger TableEncoder
  pusift.text.counts:Counter: count
  pusift.text.settings:TextSettings: stop_list
  pusift.text.terms: Analyzer

# By callable, the parameters. Those that can be passed by position are in order.
parameters:
  pusift:AutoPU: confidence features random_state
  pusift:BaggingPU: base c bags draws features random_state
  pusift:BiasedSVM: costs ratios holdout features random_state
  pusift:ElkanNoto: base c folds features random_state
  pusift:FeatureExtractor: method n_components settings random_state
  pusift:FeatureSelector: method k settings estimator random_state
  pusift:NNPU: share penalty steps rate features random_state
  pusift:TextVectorizer: stopwords stemmer
  pusift:TwoStep: >
    step1 step2 smoothing share noise alpha beta bins tolerance max_rounds keep c max_rejected
    features random_state
  pusift:WeightedElkanNoto: base c folds features random_state
  pusift:find_positives: positive unlabeled output
  pusift:lee_liu_score: y predicted
  pusift.learn.prior:estimate_share: sample seed estimator
  pusift.process.subgroups:Subgroups.of: baseline
  pusift.serial.panel.pci:RollingPci: history window width
  pusift.serial.panel.pci:RollingPci.__call__: accounts
  pusift.tables.estimators:Discretiser: bins binning
  pusift.tables.estimators:RareCategoryMerger: rare_below most_categories
  pusift.tables.estimators:TableEncoder: encoding
  pusift.text.counts:Counter: analyzer vocabulary

# By command, the options.
options:
  find: >
    --positive --unlabeled --unlabelled --output --kind --text --id --ignore --decimal --language
    --learner --configfile --seed --cores
  predict: --output --explain --text --id --decimal

# The targets of `pusift run`.
targets: all cells counts crawl documents provenance rankings scores splits vocabulary

# By path, the keys of a study file. A path starts with `study` or with a kind of data set.
study_keys:
  study: datasets text crawl selectors sizes learners seeds estimates settings
  study.text: stopwords stemmer
  study.crawl: >
    allow_private delay concurrency contact retries timeout max_megabytes max_redirects max_wait
    retry_before
  text: >
    kind positive unlabeled test_positive test_negative labeled topics split lpu shard_megabytes
  text.positive: >
    urls dump sample seed include exclude slice fetch path url sha256 corpus files format text id
    label label_separator classes part group strip header separator sheet max_megabytes
  text.split: &split gamma test_share positive unlabeled test_positive test_negative hidden keep
  table: >
    kind positive unlabeled test_positive test_negative labeled topics split label id group part
    ignore numeric categorical decimal duplicates encoding
  table.positive: &table_source path archive labels part header separator sheet
  table.split: *split
  table.encoding: box_cox discretise bins binning scale rare_below most_categories
  series: >
    kind positive unlabeled test_positive test_negative labeled topics split time label day_first
    time_zone decimal header sheet layout id value window features
  series.split: *split
  series.window: length step
  series.features: lags moving_average smoothing autoregression
  process: >
    kind measurements value subgroup subgroup_size time day_first decimal specification baseline
    sigma confidence freedom width run
  process.measurements: *table_source
  process.specification: lower upper target
  process.baseline: first column start end without
  panel: >
    kind positive unlabeled test_positive test_negative labeled topics split time label day_first
    time_zone decimal header sheet entity value category id confirmed fraud_type time_unit
    test_from pci alarms_per_day chart
  panel.split: *split
  panel.pci: history window width resolution

# By path, as above or starting with a method, the values of the keys that offer a choice.
study_values:
  study.sizes: all
  text.positive.corpus: 20newsgroups reuters-r8 reuters-r52
  text.positive.format: document lines table counts
  text.positive.strip: headers quotes signatures
  text.topics: all
  table.positive.part: train test
  table.decimal: ". ,"
  table.duplicates: auto merge keep
  table.encoding.box_cox: all
  table.encoding.discretise: all
  table.encoding.binning: quantile width
  table.encoding.scale: none standard range
  series.layout: long wide
  process.sigma: auto range deviation pooled
  process.freedom: sample effective
  panel.time_unit: seconds minutes hours days
  chi2.small: correct drop
  forward.criterion: auc lee_liu accuracy
  forward.filter: information_gain chi2 fisher bns df variance
  clusters.encoding: distance membership
  em.keep: last selected
  bagging.base: linear trees
  elkan_noto.base: linear trees
  elkan_noto_weighted.base: linear trees

# By method, its keys under `settings`.
selectors:
  cf: ""
  df: ""
  cf_idf: ""
  tf_df: c
  variance: threshold
  term_strength: related max_rows
  random: ""
  information_gain: bins
  mutual_information: bins smoothing
  chi2: bins min_expected small
  fisher: ""
  correlation: max_correlation pool
  bns: bins
  forward: &search learner criterion pool folds smoothing max_rows max_subsets filter
  backward: *search
  exhaustive: *search
  hybrid_ranking: *search
  hybrid_subset: learner criterion pool folds smoothing max_rows max_subsets
  lasso: entries max_rows
  forest: trees max_rows
  pca: scale max_rows max_components
  kernel_pca: scale max_rows max_components gamma landmarks
  poly_pca: scale max_rows max_components gamma landmarks degree
  lda: scale max_rows ridge
  kernel_lda: scale max_rows gamma landmarks ridge
  poly_lda: scale max_rows gamma landmarks ridge degree
  clusters: scale max_rows max_components encoding
step_1:
  spy: smoothing share noise
  cosine_rocchio: alpha beta noise
  1dnf: bins noise
  nb: smoothing
  rocchio: alpha beta
step_2:
  em: smoothing tolerance max_rounds keep
  isvm: c tolerance
  svmis: c tolerance max_rejected
direct_learners:
  biased_svm: costs ratios holdout
  elkan_noto: base c folds
  elkan_noto_weighted: base c folds
  bagging: base c bags draws
  nnpu: share penalty steps rate
  auto: confidence
paper_learners: S-SVM Roc-SVM Roc-EM NB-SVM NB-EM

# By file under results/, its columns or keys. TASK is the directory of one fold of one task.
study_outputs:
  scores.parquet: &score_columns >
    dataset task split seed selector learner size requested_sizes precision recall f1 estimated
    note average_precision tp fp fn tn rn_size rn_purity rounds kept estimated_precision
    estimated_recall estimated_f1 lee_liu
  scores.csv: *score_columns
  tasks.parquet: dataset task split seed estimated_share
  provenance.json: format study versions inputs code
  datasets/news/skipped.parquet: reason
  TASK/cells.parquet: selector learner
  TASK/rankings/df.parquet: term score column
  TASK/vocabulary.parquet: term cf df n0 n1 n2

# By file in the output directory of `find`, its columns or keys.
find_outputs:
  found.csv: id probability positive snippet words words_against note
  skipped.csv: reason
  summary.json: verdict threshold threshold_for_new_rows estimates
