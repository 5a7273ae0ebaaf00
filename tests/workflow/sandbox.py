"""A private checkout and a small study, which tests edit and rerun."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml
from studies import generate_documents, read_scores

from pusift.core.paths import ROOT

STUDY = {
    "datasets": {"posts": {"labeled": "posts", "topics": ["heart"], "split": {"gamma": 0.5}}},
    "text": {"stopwords": "stop.txt", "stemmer": "none"},
    "selectors": ["cf", "mine:count_single_occurrences"],
    "sizes": [30, 60],
    "learners": ["nb+em", "rocchio+svmis"],
    "seeds": [0],
    "estimates": False,
    "settings": {"rocchio": {"alpha": 16, "beta": 4}},
}
PLUGIN = """
def count_single_occurrences(training, settings, seed):
    return 1.0 * training.vocabulary.n1
"""


@dataclass
class RunResult:
    rules: set[str]
    fitted_count: int
    output: str


class Sandbox:
    def __init__(self, directory):
        self.checkout, self.working_directory = directory / "checkout", directory / "work"

    @classmethod
    def create_files(cls, directory):
        sandbox = cls(directory)
        for name in "config", "envs", "resources", "scripts", "src", "workflow":
            shutil.copytree(ROOT / name, sandbox.checkout / name)
        for number, (text, topic) in enumerate(generate_documents(count_per_topic=40)):
            sandbox.write_file(f"posts/{topic}/{number}.txt", text)
        sandbox.write_file("stop.txt", "the\n")
        sandbox.write_file("mine.py", PLUGIN)
        sandbox.write_file("study.yaml", yaml.safe_dump(STUDY))
        return sandbox

    def copy_to(self, directory, excluded=()):
        shutil.copytree(
            self.working_directory.parent, directory, ignore=shutil.ignore_patterns(*excluded)
        )
        return Sandbox(directory)

    def write_file(self, name, text):
        path = self.working_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def replace_text(self, path: Path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def update_study(self, **entries):
        self.write_file("study.yaml", yaml.safe_dump(self.read_study() | entries))

    def read_study(self):
        return yaml.safe_load((self.working_directory / "study.yaml").read_text())

    def start_run(self, *arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "pusift", "run", *arguments, "--configfile", "study.yaml"],
            cwd=self.working_directory,
            env=os.environ | {"PYTHONPATH": str(self.checkout / "src")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run_workflow(self, *arguments, expect_failure=False, **options):
        shutil.rmtree(self.working_directory / "logs", ignore_errors=True)
        process = self.start_run(*(arguments or ["scores"]), **options)
        output, _ = process.communicate()
        assert bool(process.returncode) == expect_failure, output
        logs = "".join(
            log.read_text() for log in self.working_directory.glob("logs/fit_*/**/*.log")
        )
        return RunResult(
            set(re.findall(r"^(?:local)?rule (\w+):", output, re.M)) - {"scores", "all"},
            sum(map(int, re.findall(r"fitted (\d+) cells", logs))),
            output,
        )

    def assert_matches_clean_run(self, directory):
        clean = self.copy_to(directory, excluded=["results", ".snakemake"])
        clean.run_workflow("scores", "--cores", "1")
        pd.testing.assert_frame_equal(
            read_scores(self.working_directory),
            read_scores(clean.working_directory),
            check_exact=True,
        )
