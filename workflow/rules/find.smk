# `pusift find`: one real PU problem → a model, the ranked unlabeled set and a report.
from pusift.find.layout import DATASET_NAME, FIND_RESULTS, read_request


include: "functions/find.smk"


use rule run_script as fit_featurizer with:
    input:
        spec=require_spec(lambda w: plan.plan_featurizer("fit_featurizer", DATASET_NAME)),
        rows=ROWS.format(dataset=DATASET_NAME),
        records=lambda w: get_records_file({"dataset": DATASET_NAME}),
    output:
        featurizer=directory(f"{FIND_RESULTS}/featurizer"),
        train=f"{FIND_RESULTS}/train.npz",
        indices=f"{FIND_RESULTS}/indices.npz",
    log:
        "logs/fit_featurizer.log",
    localrule: True


use rule run_script as name_features with:
    input:
        spec=require_spec(lambda w: plan_featurizer_use("name_features")),
        featurizer=rules.fit_featurizer.output.featurizer,
        records=list_record_files,
    output:
        featurizer=directory(f"{FIND_RESULTS}/named-featurizer"),
    log:
        "logs/name_features.log",
    localrule: True


use rule run_script as fit_classifier with:
    input:
        spec=require_spec(plan_classifier),
        train=rules.fit_featurizer.output.train,
    output:
        classifier=directory(f"{FIND_RESULTS}/classifier"),
        assessment=directory(f"{FIND_RESULTS}/assessment"),
    log:
        "logs/fit_classifier.log",
    resources:
        mem_mb=scale_memory(3),
        runtime=scale_runtime(0.05),


use rule run_script as rank_unlabeled with:
    input:
        spec=require_spec(
            lambda w: plan_featurizer_use(
                "rank_unlabeled", path_prefix=read_request()["path_prefix"]
            )
        ),
        featurizer=rules.name_features.output.featurizer,
        classifier=rules.fit_classifier.output.classifier,
        assessment=rules.fit_classifier.output.assessment,
        train=rules.fit_featurizer.output.train,
        indices=rules.fit_featurizer.output.indices,
        rows=ROWS.format(dataset=DATASET_NAME),
        skipped=SKIPPED.format(dataset=DATASET_NAME),
        inferences=INFERENCES.format(dataset=DATASET_NAME),
        records=list_record_files,
    output:
        model=directory(f"{FIND_RESULTS}/model"),
        predictions=f"{FIND_RESULTS}/found.csv",
        skipped=f"{FIND_RESULTS}/skipped.csv",
        inferences=f"{FIND_RESULTS}/inferences.parquet",
        summary=f"{FIND_RESULTS}/summary.json",
        top_rows=f"{FIND_RESULTS}/top_rows.json",
    log:
        "logs/rank_unlabeled.log",
    resources:
        mem_mb=scale_memory(2),
        runtime=scale_runtime(0.02),


use rule run_script as report_find with:
    input:
        spec=require_spec(
            lambda w: JobSpec(
                "report_find",
                {"title": read_request()["title"]},
                resource_digests=digest_resources(TEMPLATES),
            )
        ),
        assessment=rules.fit_classifier.output.assessment,
        summary=rules.rank_unlabeled.output.summary,
        inferences=rules.rank_unlabeled.output.inferences,
        top_rows=rules.rank_unlabeled.output.top_rows,
    output:
        part=directory(f"{FIND_RESULTS}/report-part"),
        page=f"{FIND_RESULTS}/report.html",
    log:
        "logs/report_find.log",
    localrule: True


rule find:
    input:
        rules.rank_unlabeled.output,
        rules.report_find.output.page,
