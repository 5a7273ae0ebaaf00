# The functions of ../find.smk.


def list_record_files(wildcards):
    """Return the Parquet files that hold the data set's records, in row order."""
    if DATASET_NAME in shards:
        return expand(DOCUMENTS, dataset=DATASET_NAME, shard=shards[DATASET_NAME])
    return get_records_file({"dataset": DATASET_NAME})


def plan_classifier(wildcards):
    settings, targets = plan.resolve_learner(study.learners[0])
    parameters = {"learner": study.learners[0], "settings": settings, "seed": study.seeds[0]}
    return JobSpec("fit_classifier", parameters, targets)


def plan_featurizer_use(script, **parameters):
    return JobSpec(script, parameters, [plan.kinds[DATASET_NAME].featurizer])
