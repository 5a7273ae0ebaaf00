# The functions of ../ingest.smk.


def get_fetched_input(wildcards):
    source = Source(**shards[wildcards.dataset][wildcards.shard]["source"])
    path = get_fetched_path(source) or []
    return path if source.crawl_name else ancient(path)  # its checksum identifies a download


def estimate_ingestion_runtime(wildcards, input, attempt):
    """User files are not Snakemake inputs, so derive their size from the slice count."""
    slice_count = shards[wildcards.dataset][wildcards.shard]["slices"]
    megabytes = slice_count * study.datasets[wildcards.dataset].shard_megabytes
    return scale_with_input(10 + 0.05 * megabytes, 0.05)(wildcards, input, attempt)


def plan_merge(wildcards):
    sources = [Source(**shard["source"]) for shard in shards[wildcards.dataset].values()]
    parameters = {
        "shard_names": list(shards[wildcards.dataset]),
        "source_names": [source.location for source in sources],
        "required_classes": [source.required_classes for source in sources],
        "duplicates": study.datasets[wildcards.dataset].duplicates,
    }
    return JobSpec("merge_shards", parameters)


def list_slice_counts(wildcards):
    return [
        SLICE_COUNTS.format(**wildcards, shard=name, slice=index + 1, slices=shard["slices"])
        for name, shard in shards[wildcards.dataset].items()
        for index in range(shard["slices"])
    ]
