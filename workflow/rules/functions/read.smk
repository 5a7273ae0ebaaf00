# The functions of ../read.smk.


def estimate_reader_memory(wildcards, input, attempt):
    """User files are not Snakemake inputs, so `input.size_mb` excludes them."""
    size = sum(map(os.path.getsize, reader_specs[wildcards.dataset].input_digests))
    return scale_with_input(1000 + 10 * size / 1e6, 0)(wildcards, input, attempt)


def list_dataset_files(wildcards):
    kind = plan.kinds[wildcards.dataset]
    files = [f"{DATASET.format_map(wildcards)}/{name}" for name in kind.outputs]
    for fold in plan.list_main_folds(wildcards.dataset)[:1]:
        files += [pattern.format_map(fold) for pattern in kind.report_inputs]
    return files
