import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from interruptions import kill_and_restart
from studies import write_corpus

from pusift.errors import JobError, LockError
from pusift.runner.events import read_errors

pytestmark = pytest.mark.slow

BLOCKING_PLUGIN = """
import pathlib, time

def rank(training, settings, seed):
    pathlib.Path("started").touch()
    while not pathlib.Path("go").exists():
        time.sleep(0.05)
    return training.vocabulary.cf
"""


def start_blocked_run(sandbox):
    sandbox.write_file("waiting.py", BLOCKING_PLUGIN)
    sandbox.update_study(selectors=["cf", "waiting:rank"])
    process = sandbox.start_run("scores", start_new_session=True)
    while not (sandbox.working_directory / "started").exists():
        assert process.poll() is None, process.stdout.read()
        time.sleep(0.05)
    return process


def test_scores_survive_kills_at_random_times(sandbox):
    kill_and_restart(
        lambda **options: sandbox.start_run("scores", **options),
        sandbox.working_directory,
        kills=5,
        seed=0,
    )


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_run_resumes_after_signal(sandbox, tmp_path, signal_number):
    process = start_blocked_run(sandbox)
    os.killpg(process.pid, signal_number)
    assert "Traceback" not in process.communicate()[0]
    sandbox.write_file("go", "")
    assert "split_task" not in sandbox.run_workflow().rules
    sandbox.assert_matches_clean_run(tmp_path / "clean")


def test_concurrent_run_is_rejected(sandbox):
    process = start_blocked_run(sandbox)
    try:
        sandbox.run_workflow(expect_failure=True)
        assert [type(error) for error in read_errors(sandbox.working_directory)] == [LockError]
    finally:
        sandbox.write_file("go", "")
    assert process.wait() == 0, process.stdout.read()


def test_run_recovers_from_write_failure(sandbox, tmp_path):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16_000, 16_000))

    sandbox.update_study(seeds=[0, 1])
    assert (
        "pusift: error:"
        in sandbox.run_workflow(expect_failure=True, preexec_fn=limit_file_size).output
    )
    sandbox.run_workflow()
    sandbox.assert_matches_clean_run(tmp_path / "clean")


def test_failed_job_is_reported_last_and_other_jobs_finish(sandbox):
    sandbox.write_file("broken.py", "def rank(training, settings, seed):\n    return 1 / 0\n")
    sandbox.update_study(selectors=["broken:rank", "df"])
    output = sandbox.run_workflow(expect_failure=True).output
    assert "ZeroDivisionError" in "".join(output.splitlines()[-8:])
    assert list(sandbox.working_directory.glob("results/tasks/**/rankings/df.parquet"))
    assert not list(sandbox.working_directory.glob("results/**/.partial.*"))


def test_killed_job_is_recorded_as_job_error(sandbox):
    sandbox.write_file("fatal.py", "import os\n\ndef rank(*_):\n    os.kill(os.getpid(), 9)\n")
    sandbox.update_study(selectors=["fatal:rank"])
    sandbox.run_workflow(expect_failure=True)
    assert [type(error) for error in read_errors(sandbox.working_directory)] == [JobError]


def test_sigterm_does_not_deadlock_scheduler(tmp_path):
    write_corpus(tmp_path / "corpus.csv")
    (tmp_path / "study.yaml").write_text("datasets: {a: {labeled: corpus.csv, topics: [heart]}}")
    script = (
        "import signal, pusift.cli, snakemake.persistence.file as records;"
        "records.FilePersistence._write_record = lambda *_: signal.raise_signal(signal.SIGTERM);"
        "pusift.cli.main(['run', '--configfile', 'study.yaml'])"
    )
    process = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert "Will exit after finishing currently running jobs" in process.stdout + process.stderr
