"""Measure the wall time and peak memory of a function or a command."""

import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mib: float
    """The maximum resident set size of any single process."""


@dataclass(frozen=True)
class Comparison:
    workload: str
    baseline_name: str
    pusift_cost: Cost
    baseline_cost: Cost
    goal: float
    """The target value of `speedup`."""

    @property
    def speedup(self) -> float:
        return self.baseline_cost.seconds / self.pusift_cost.seconds


def measure_function(function: Callable[[], object], repeats: int = 3) -> Cost:
    """Return the fastest of `repeats` calls, made in a forked process to isolate peak memory."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def send_cost() -> None:
        min_seconds = float("inf")
        for _ in range(repeats):
            start_time = time.perf_counter()
            function()
            min_seconds = min(min_seconds, time.perf_counter() - start_time)
        sender.send(Cost(min_seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024))

    child = context.Process(target=send_cost)
    child.start()
    sender.close()
    cost = receiver.recv()
    child.join()
    return cost


def measure_command(command: Sequence[str | Path], directory: Path) -> Cost:
    """Run `command` once in `directory`, with its output redirected to output.log there."""
    # A child inherits its parent's ru_maxrss, so this file runs as a small intermediate process.
    wrapper_command = [sys.executable, __file__, *command]
    process = subprocess.run(wrapper_command, cwd=directory, stdout=subprocess.PIPE)
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{(directory / 'output.log').read_text()[-2000:]}")
    return Cost(*map(float, process.stdout.split()))


def link_downloads(directory: Path) -> None:
    """Symlink `directory`/downloads to the working directory's cache of named corpora."""
    Path("downloads").mkdir(exist_ok=True)
    (directory / "downloads").symlink_to(Path("downloads").resolve())


if __name__ == "__main__":
    with Path("output.log").open("w") as log_file:
        start_time = time.perf_counter()
        exit_code = subprocess.call(sys.argv[1:], stdout=log_file, stderr=log_file)
    seconds = time.perf_counter() - start_time
    print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
    sys.exit(exit_code)
