"""Print pusift's speedup over each baseline, with both measured in the same run.

Each module speed_<suite>.py defines `run_comparisons(data_directory)`, which yields one
`Comparison` per workload.
"""

import argparse
import multiprocessing
import sys
from importlib import import_module
from pathlib import Path

SUITES = sorted(p.stem.removeprefix("speed_") for p in Path(__file__).parent.glob("speed_*.py"))


def run_suite(suite: str, data_directory: Path | None) -> None:
    for row in import_module(f"speed_{suite}").run_comparisons(data_directory):
        cost, baseline = row.pusift_cost, row.baseline_cost
        print(
            f"| {row.workload} | {row.baseline_name} "
            f"| {cost.seconds:.3g} s | {baseline.seconds:.3g} s "
            f"| {row.speedup:,.{2 if row.speedup < 2 else 1}f}x | {row.goal:g}x "
            f"| {cost.peak_mib:,.0f} ({baseline.peak_mib:,.0f}) |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"any of {', '.join(SUITES)} (default: all)")
    parser.add_argument("--data", type=Path, help="a directory of public data sets")
    options = parser.parse_args()
    print("| Workload | Baseline | pusift | Baseline time | Speedup | Goal | Peak MiB (baseline) |")
    print("| --- | --- | ---: | ---: | ---: | ---: | ---: |", flush=True)
    for suite in options.suites or SUITES:
        # One process per suite, so that its peak memory does not carry over to the next.
        arguments = suite, options.data and options.data.resolve()
        process = multiprocessing.get_context("fork").Process(target=run_suite, args=arguments)
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(process.exitcode)


if __name__ == "__main__":
    main()
