# Text data sets: files → documents → term counts, shard by shard.
from pusift.core.hashing import digest_json
from pusift.ingest.plan import get_fetched_path, is_small, plan_ingestion
from pusift.ingest.settings import Source


include: "functions/ingest.smk"


IS_SMALL = all(map(is_small, shards.values()))
SHARD_SKIPPED = f"{SHARD}/skipped.parquet"
SHARD_INFERENCES = f"{SHARD}/inferences.parquet"
SLICE_COUNTS = f"{SHARD}/counts-{{slice}}-of-{{slices}}.npz"
STOP_LIST_DIGEST = {"(stop list)": digest_json(analyzer_arguments["stop_list"])}


use rule run_script as ingest_documents with:
    input:
        spec=require_spec(lambda w: plan_ingestion(shards[w.dataset][w.shard])),
        fetched=get_fetched_input,
    output:
        documents=DOCUMENTS,
        skipped=SHARD_SKIPPED,
        inferences=SHARD_INFERENCES,
    log:
        "logs/ingest_documents/{dataset}/{shard}.log",
    localrule: IS_SMALL
    resources:
        mem_mb=scale_with_input(2000, 0),
        runtime=estimate_ingestion_runtime,


use rule run_script as count_terms with:
    input:
        spec=require_spec(JobSpec("count_terms", analyzer_arguments, (), STOP_LIST_DIGEST)),
        documents=DOCUMENTS,
    output:
        counts=SLICE_COUNTS,
    log:
        "logs/count_terms/{dataset}/{shard}-{slice}-of-{slices}.log",
    localrule: IS_SMALL
    resources:
        mem_mb=lambda w, input, attempt: scale_memory(4 / int(w.slices))(w, input, attempt),
        runtime=scale_runtime(0.05),


use rule run_script as merge_shards with:
    input:
        spec=require_spec(plan_merge),
        documents=lambda w: expand(DOCUMENTS, dataset=w.dataset, shard=shards[w.dataset]),
        skipped=lambda w: expand(SHARD_SKIPPED, dataset=w.dataset, shard=shards[w.dataset]),
        inferences=lambda w: expand(SHARD_INFERENCES, dataset=w.dataset, shard=shards[w.dataset]),
        counts=list_slice_counts,
    output:
        rows=ROWS,
        skipped=SKIPPED,
        inferences=INFERENCES,
        counts=f"{DATASET}/counts.npz",
    log:
        "logs/merge_shards/{dataset}.log",
    wildcard_constraints:
        dataset=match_any(shards),
    localrule: IS_SMALL
    resources:
        mem_mb=scale_memory(2.5),
        runtime=scale_runtime(0.01),


rule documents:
    input:
        [expand(DOCUMENTS, dataset=name, shard=shards[name]) for name in shards],


rule counts:
    input:
        expand(rules.merge_shards.output.counts, dataset=shards),
