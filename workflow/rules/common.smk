# The study's plan, and the paths, functions and base rule that all stages share.
import json
import re
import sys
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from pusift.cache.file_digest import digest_files
from pusift.cache.job_spec import JobSpec
from pusift.cache.job_spec import get_script_name
from pusift.core import paths
from pusift.crawl.plan import list_crawls
from pusift.errors import InputError
from pusift.errors import JobError
from pusift.ingest.plan import plan_shards
from pusift.runner.events import record_error
from pusift.runner.snakemake_internals import WorkflowAdapter
from pusift.select.methods import check_searches
from pusift.study.load import load_study
from pusift.study.plan import Plan


include: "paths.smk"


@contextmanager
def exit_on_input_error():
    """Print only the message of a user error, to which Snakemake would add a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"pusift: error: {error}", file=sys.stderr, flush=True)
        record_error(error if isinstance(error, InputError) else JobError(str(error)))
        os._exit(1)


def read_topics(dataset):
    return json.loads(Path(checkpoints.list_topics.get(dataset=dataset).output.topics).read_text())


adapter = WorkflowAdapter(workflow)
with exit_on_input_error():
    study = load_study(adapter.config_files, adapter.config_overrides)
    check_searches(study.selectors, study.sizes, study.settings)
    plan = Plan(study, read_topics)
    analyzer_arguments = plan.analyzer_arguments
    crawls = list_crawls(plan.get_datasets("text"))
    shards = {
        name: plan_shards(dataset, reuse=not adapter.is_main_process)
        for name, dataset in plan.get_datasets("text").items()
    }

RANKINGS = expand(RANKING, selector=study.selectors, allow_missing=True)
TEMPLATES = sorted((paths.RESOURCES / "templates").iterdir())
ENVIRONMENT = str(paths.ROOT / "envs" / "pusift.yaml")
USES_CONDA = "CONDA" in adapter.deployment_methods
SHELL_COMMAND = "{params.command:q} {threads} {log:q}"


wildcard_constraints:
    dataset="[^/]+",
    task="[^/]+",
    split="[^/]+",
    seed=r"\d+",
    fold="full|holdout",
    selector="[^/]+",
    learner="[^/]+",


def require_spec(spec):
    """Return the input function that makes a job stale when its spec changes.

    `spec` is a `JobSpec`, or a function from the wildcards to one.
    """

    def get_spec_file(wildcards):
        with exit_on_input_error():
            current = spec(wildcards) if callable(spec) else spec
            if USES_CONDA:
                digests = {**current.resource_digests, **digest_resources([Path(ENVIRONMENT)])}
                current = replace(current, resource_digests=digests)
            changes = current.list_changes(wildcards)
            path = current.path
        if changes == []:
            return ancient(str(path))
        if adapter.is_main_process:
            mark_stale(path, current.script, tuple(changes or ()))
        return str(path)

    return get_spec_file


def digest_resources(files):
    """Key the digests by file name, so that moving the installation reruns nothing."""
    return {Path(path).name: digest for path, digest in digest_files(files).items()}


@cache
def mark_stale(spec_file, script, changes):
    spec_file.touch()
    if changes:
        suffix = " and more" if len(changes) > 3 else ""
        log_once(f"{script} is stale: {', '.join(changes[:3])}{suffix} changed")


log_once = cache(logger.info)


def build_command(wildcards, input, output):
    """Snakemake does not track a parameter that takes `input`, so a moved install reruns nothing."""
    python = "python" if USES_CONDA else sys.executable
    return [python, *paths.JOB_ENTRY_POINT, get_script_name(input.spec)] + [
        f"{section}:{name}={value}"
        for section, entries in [("wildcard", wildcards), ("input", input), ("output", output)]
        for name, values in entries.items()
        for value in ([values] if isinstance(values, str) else values)
    ]


def expand_lazily(pattern, list_wildcards):
    """Return an input function, so that the checkpoint of `topics: all` can run first."""
    return lambda wildcards: [pattern.format_map(values) for values in list_wildcards()]


def match_any(names):
    """Return a wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def get_records_file(wildcards):
    return f"{DATASET.format_map(wildcards)}/{plan.kinds[wildcards['dataset']].records_file}"


def get_fold_priority(wildcards):
    """Start the larger fold first, so that the cores finish together."""
    return 2 if wildcards.fold == "full" else 1


def scale_with_input(base, per_input_mb):
    """Return a resource that grows with the size of the input, and doubles with each retry."""
    return lambda wildcards, input, attempt: int(
        (base + per_input_mb * input.size_mb) * 2 ** (attempt - 1)
    )


def scale_memory(per_input_mb):
    return scale_with_input(1000, per_input_mb)


def scale_runtime(per_input_mb):
    return scale_with_input(10, per_input_mb)


include: "base.smk"
