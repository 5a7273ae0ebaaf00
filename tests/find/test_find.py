"""`find` and `predict` on text, through the command line and the workflow."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score
from studies import generate_documents, run_pusift

from pusift import find_positives, load_model
from pusift.cli import main
from pusift.errors import ColumnError, ConfigurationError, FileAccessError, OutputConflictError
from pusift.find.predict import predict_files

pytestmark = pytest.mark.slow

COMMAND = [
    "find",
    "--positive",
    "my examples",
    "--unlabeled",
    "unlabeled.csv",
    "--output",
    "out dir",
]
CORPUS = [
    (f"{text} {'arteries ' * 3 * (t == 'heart')}", t)
    for text, t in generate_documents(count_per_topic=300)
]
POSITIVES, UNLABELED = [text for text, _ in CORPUS[:180]], CORPUS[180:]
EDGE_CASES = {
    "duplicate": UNLABELED[0][0],
    "known": POSITIVES[0],
    "blank": " ",
    "=1+1": '=HYPERLINK("x") <script>alert(1)</script> ' + UNLABELED[1][0],
    "digits": "12345",
}


def write_unlabeled(directory, labels):
    rows = [(f"n{n}", text, labels[n]) for n, (text, _) in enumerate(UNLABELED)]
    with (directory / "unlabeled.csv").open("w", newline="") as file:
        edge_cases = [(name, text, "") for name, text in EDGE_CASES.items()]
        csv.writer(file).writerows([("id", "text", "label"), *rows, *edge_cases])


def read_predictions(path):
    return pd.read_csv(path, index_col="id", keep_default_na=False, na_values={"probability": ""})


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("find")
    (directory / "my examples").mkdir()
    for number, text in enumerate(POSITIVES):
        (directory / f"my examples/{number}.txt").write_text(text)
    write_unlabeled(directory, [topic for _, topic in UNLABELED])
    (directory / "out dir").mkdir()
    (directory / "out dir/notes.txt").write_text("mine")
    (directory / "printed").write_text(run_pusift(directory, *COMMAND))
    return directory


@pytest.fixture
def copied_directory(directory, tmp_path, monkeypatch):
    shutil.copytree(directory, tmp_path / "moved")
    monkeypatch.chdir(tmp_path / "moved")
    return tmp_path / "moved"


def test_find_ranks_and_counts_hidden_positives(directory):
    predictions = read_predictions(directory / "out dir/found.csv")
    assert predictions["probability"].is_monotonic_decreasing
    predicted = predictions.loc[[f"n{n}" for n in range(len(UNLABELED))], "positive"]
    assert f1_score([topic == "heart" for _, topic in UNLABELED], predicted) > 0.9
    summary = json.loads((directory / "out dir/summary.json").read_text())
    assert summary["verdict"] == "ok"
    assert ((predictions["probability"] > summary["threshold"]) == predictions["positive"]).all()
    assert summary["estimates"]["positives"]["value"] == pytest.approx(121, rel=0.15)
    printed = (directory / "printed").read_text()
    assert f"Predicted positive: {summary['found']}." in printed and len(printed.splitlines()) < 10


def test_every_document_is_listed_or_skipped(directory):
    predictions = read_predictions(directory / "out dir/found.csv")
    assert len(predictions) == len(UNLABELED) + len(EDGE_CASES) - 1
    assert predictions.loc["duplicate", "note"] == "copy of n0"
    assert predictions.loc["duplicate", "probability"] == predictions.loc["n0", "probability"]
    assert predictions.loc["known", ["probability", "note"]].tolist() == [
        1,
        "also among the positives",
    ]
    assert predictions.loc["digits", "note"] == "no known word"
    skipped = pd.read_csv(directory / "out dir/skipped.csv")
    assert skipped.to_numpy().tolist() == [["unlabeled.csv", "blank", "empty"]]
    assert (directory / "out dir/notes.txt").read_text() == "mine"


def test_explanations_show_snippet_and_unstemmed_words(directory):
    predictions = read_predictions(directory / "out dir/found.csv")
    assert all(
        text.startswith(predictions.loc[f"n{n}", "snippet"])
        for n, (text, _) in enumerate(UNLABELED)
    )
    assert "arteries" in predictions.loc["n0", "words"].split(", ")
    assert predictions.loc["'=1+1", "snippet"].startswith("'=HYPERLINK")


def test_report_shows_estimates_and_escapes_html(directory):
    page = (directory / "out dir/report.html").read_text()
    assert all(
        part in page for part in ["unlabeled.csv", "Estimated precision", "arteries", "<img"]
    )
    assert "<script>alert" not in page


def test_rerun_after_move_runs_no_job(copied_directory):
    (copied_directory / "out dir/found.csv").unlink()
    assert run_pusift(copied_directory, *COMMAND) == (copied_directory / "printed").read_text()
    assert "Nothing to be done" in (copied_directory / "out dir/.pusift/workflow.log").read_text()
    assert (copied_directory / "out dir/found.csv").exists()


def test_label_column_of_unlabeled_set_does_not_leak(directory, copied_directory):
    write_unlabeled(copied_directory, [topic for _, topic in reversed(UNLABELED)])
    run_pusift(copied_directory, *COMMAND[:-1], "again")
    for name in "found.csv", "model/model.json":  # which holds a digest of the weights
        assert (copied_directory / "again" / name).read_bytes() == (
            directory / "out dir" / name
        ).read_bytes()


@pytest.mark.parametrize("name", ["found.csv", "summary.json", "model/model.json"])
def test_modified_result_is_not_overwritten(copied_directory, name):
    (copied_directory / "out dir" / name).write_text("mine")
    with pytest.raises(OutputConflictError) as raised:
        find_positives("my examples", "unlabeled.csv", "out dir")
    assert raised.value.path == f"out dir/{name}"
    assert (copied_directory / "out dir" / name).read_text() == "mine"


def test_predict_writes_every_record_in_input_order(copied_directory):
    assert (
        main(["predict", "out dir/model", "unlabeled.csv", "my examples", "--output", "new.csv"])
        == 0
    )
    predicted = read_predictions(copied_directory / "new.csv")
    assert predicted.index[: len(UNLABELED)].tolist() == [f"n{n}" for n in range(len(UNLABELED))]
    assert len(predicted) == len(UNLABELED) + len(EDGE_CASES) + len(POSITIVES)
    assert predicted.loc["blank", ["positive", "note"]].tolist() == [0, "empty"]
    assert predicted["positive"][-len(POSITIVES) :].mean() > 0.9
    in_memory = load_model("out dir/model").predict([text for text, _ in UNLABELED])
    np.testing.assert_array_equal(
        predicted["probability"][: len(UNLABELED)], in_memory["probability"]
    )


def test_predict_appends_to_redirected_stdout(copied_directory):
    (copied_directory / "all.csv").write_text("earlier\n")
    with (copied_directory / "all.csv").open("a") as file:
        arguments = ["predict", "out dir/model", "unlabeled.csv", "--output", "/dev/stdout"]
        subprocess.run([sys.executable, "-m", "pusift", *arguments], stdout=file, check=True)
    assert (copied_directory / "all.csv").read_text().startswith("earlier\nid,probability")


def test_find_resumes_after_sigint(directory, copied_directory):
    shutil.rmtree("out dir")
    command = [sys.executable, "-m", "pusift", *COMMAND]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
    while not (copied_directory / "out dir/.pusift/logs/count_terms").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert "Run the same command" in process.communicate()[1]
    run_pusift(copied_directory, *COMMAND)
    assert read_predictions(copied_directory / "out dir/found.csv").equals(
        read_predictions(directory / "out dir/found.csv")
    )


def test_prediction_is_independent_of_batch(directory):
    texts = [text for text, _ in generate_documents(count_per_topic=10, seed=1)] + [
        "",
        "unheard of",
    ]
    batched = load_model(directory / "out dir/model").predict(texts, explain=True)
    model = load_model(directory / "out dir/model")
    unbatched = pd.concat(model.predict([text], explain=True) for text in reversed(texts))
    unbatched = unbatched.iloc[::-1].set_axis(batched.index)
    pd.testing.assert_frame_equal(unbatched, batched, check_exact=True)


@pytest.mark.parametrize(
    ("arguments", "error_type"),
    [
        ({"model": Path("out dir")}, FileAccessError),
        ({"output": Path("unlabeled.csv")}, OutputConflictError),
        ({"paths": ["my examples"], "output": Path("my examples/x.csv")}, OutputConflictError),
        ({"paths": ["unlabeled.cvs"]}, FileAccessError),
        ({"text_column": "x"}, ColumnError),
        ({"paths": ["{path: unlabeled.csv, txt: x}"]}, ConfigurationError),
    ],
)
def test_failed_prediction_changes_no_file(copied_directory, arguments, error_type):
    def read_files():
        return {path: path.read_bytes() for path in copied_directory.glob("*") if path.is_file()}

    before = read_files()
    valid = {"model": Path("out dir/model"), "paths": ["unlabeled.csv"], "output": Path("new.csv")}
    with pytest.raises(error_type):
        predict_files(**valid | arguments)
    assert read_files() == before


def test_snippet_collapses_long_whitespace(directory):
    texts = ["Title" + " \n" * 900 + "body", "word " * 900, ""]
    snippets = load_model(directory / "out dir/model").predict(texts, explain=True)["snippet"]
    assert snippets.tolist() == ["Title body", ("word " * 40).strip(), ""]
