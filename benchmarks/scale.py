"""Measure each stage's time and memory on a generated corpus, and on one ten times its size.

The study is the four rankings with Roc-EM and Roc-SVM on the full corpus. `find` runs afterwards.
"""

import argparse
import json
import shutil
import sys
from collections import defaultdict
from pathlib import Path

import yaml
from generate import write_corpus
from harness import Cost, measure_command

PUSIFT_COMMAND = [sys.executable, "-m", "pusift"]


def measure_stages(directory: Path, document_count: int, extension: str) -> dict[str, Cost]:
    """Run the study and `find` in the new `directory`, which is deleted afterwards."""
    directory.mkdir(parents=True)
    corpus_name = f"corpus{extension}"
    write_corpus(directory / corpus_name, document_count)
    write_corpus(directory / "others", 5000 + document_count // 100)
    dataset = {"labeled": corpus_name, "topics": ["topic0"], "split": {"gamma": 0.3}}
    study = {"datasets": {"corpus": dataset}, "learners": ["Roc-EM", "Roc-SVM"]}
    (directory / "study.yaml").write_text(yaml.safe_dump(study))
    study_cost = measure_command([*PUSIFT_COMMAND, "run", "--configfile", "study.yaml"], directory)
    costs = read_stage_costs(directory / "logs") | {"the study, wall time": study_cost}
    shutil.rmtree(directory / "results")

    options = ["--positive", "others/topic0", "--unlabeled", corpus_name, "--output", "found"]
    find_cost = measure_command([*PUSIFT_COMMAND, "find", *options], directory)
    shutil.rmtree(directory)
    return costs | {"find, wall time": find_cost}


def read_stage_costs(log_directory: Path) -> dict[str, Cost]:
    """Return, by stage, the total time and the maximum peak memory of its jobs."""
    job_costs = defaultdict(list)
    for path in sorted(log_directory.rglob("*.log"), key=lambda path: path.stat().st_mtime):
        stage = path.relative_to(log_directory).parts[0].removesuffix(".log")
        job_costs[stage].append(json.loads(path.read_text().splitlines()[-1]))
    return {
        stage: Cost(sum(job["wall_seconds"] for job in jobs), max(job["peak_mib"] for job in jobs))
        for stage, jobs in job_costs.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a new directory; 10 GB per million documents")
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument(
        "--extension", default="", help=".csv, .jsonl or .parquet (default: one file per document)"
    )
    options = parser.parse_args()
    sizes = options.documents // 10, options.documents
    small_costs, large_costs = (
        measure_stages(options.scratch / str(size), size, options.extension) for size in sizes
    )
    print(f"| Stage | {sizes[0]:,} | {sizes[1]:,} | Growth | Peak MiB |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for stage, cost in large_costs.items():
        if cost.seconds >= 1:
            small_seconds = small_costs[stage].seconds
            print(
                f"| {stage} | {small_seconds:.1f} s | {cost.seconds:.1f} s "
                f"| {cost.seconds / small_seconds:.1f}x | {cost.peak_mib:,.0f} |"
            )


if __name__ == "__main__":
    main()
