"""Compare the overhead of a no-op run and of a dry run with Snakemake's own startup time."""

import sys
import tempfile
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from harness import Comparison, Cost, link_downloads, measure_command

RUN_COMMAND = [sys.executable, "-m", "pusift", "run"]
SNAKEMAKE_COMMAND = [sys.executable, "-m", "snakemake", "--snakefile", "one.smk", "--cores", "1"]
LARGE_STUDY = "{datasets: {news: {labeled: {corpus: 20newsgroups}}}, seeds: [0, 1, 2, 3, 4]}"


def run_comparisons(data_directory: Path | None) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as directory_name:
        directory = Path(directory_name)

        def measure_fastest_run(*command: str) -> Cost:
            costs = [measure_command(command, directory) for _ in range(4)]
            return min(costs, key=attrgetter("seconds"))

        link_downloads(directory)
        (directory / "one.smk").write_text('rule one:\n    output: touch("one")\n')
        baseline_name = "Snakemake, one finished job"
        startup_cost = measure_fastest_run(*SNAKEMAKE_COMMAND)
        cost = measure_fastest_run(*RUN_COMMAND)
        yield Comparison("The default study, unchanged", baseline_name, cost, startup_cost, 0.67)

        (directory / "large.yaml").write_text(LARGE_STUDY)
        options = ["--configfile", "large.yaml"]
        measure_command([*RUN_COMMAND, "results/datasets/news/topics.json", *options], directory)
        cost = measure_fastest_run(*RUN_COMMAND, "--dry-run", *options)
        yield Comparison("Dry run of 20 topics × 5 seeds", baseline_name, cost, startup_cost, 0.1)
