"""`find` on a table, as one call on data in memory."""

import html
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from pusift import find_positives
from pusift.cli import main
from pusift.errors import ColumnError


def make_table(positive, seed):
    rng = np.random.default_rng(seed)
    rows = len(positive)
    return pd.DataFrame(
        {
            "Heat": rng.normal(4 * positive).round(3),
            "noise": np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)).round(3),
            "site": rng.choice(["north", "south", "east"], rows),
        }
    )


pytestmark = pytest.mark.slow

TRUTH = np.arange(600) % 5 == 0
UNLABELED = make_table(TRUTH, 1).assign(label=TRUTH)


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    return tmp_path_factory.mktemp("table")


@pytest.fixture(scope="module")
def result(output):
    return find_positives(make_table(np.ones(150), 0).assign(label=True), UNLABELED, output)


def test_find_positives_ranks_and_explains_table_rows(result):
    rows = result.pile.set_index(result.pile["id"].astype(int)).sort_index()
    assert f1_score(TRUTH, rows["positive"]) > 0.85
    assert rows["features"][0].startswith("Heat")
    assert rows["snippet"][0].startswith(f"Heat={UNLABELED['Heat'][0]}")
    assert not any("label" in name for name in result.model.featurizer.feature_names)
    assert "Estimated positives" in repr(result)


def test_predict_ignores_column_order_case_and_extra_columns(result, output):
    new = make_table(TRUTH[:50], 2)
    expected = result.model.predict(new)
    assert f1_score(TRUTH[:50], expected["positive"]) > 0.8
    saved = new.rename(columns=str.upper).assign(extra=1).iloc[:, ::-1]
    saved.to_csv(output / "new.csv", sep=";", decimal=",", index=False)
    files = [str(output / name) for name in ("model", "new.csv", "predicted.csv")]
    assert main(["predict", *files[:2], "--output", files[2], "--explain"]) == 0
    np.testing.assert_array_equal(pd.read_csv(files[2])["probability"], expected["probability"])
    assert result.model.predict(new[7:8]).equals(expected[7:8])


def test_explanation_negates_absent_category(result):
    explained = result.model.predict(UNLABELED, explain=True)
    explanations = (explained["features"] + ", " + explained["features_against"]).str.split(", ")
    sites = [
        (name, site)
        for names, site in zip(explanations, UNLABELED["site"], strict=True)
        for name in names
        if "site=" in name
    ]
    assert {name.startswith("not ") for name, _ in sites} == {True, False}
    assert all(name.startswith("not ") != name.endswith(site) for name, site in sites)


def test_decimal_option_resolves_ambiguous_number(result, output, capsys):
    (output / "ambiguous.csv").write_text("Heat;noise;site\n4.500;1;north\n")
    model, rows, predicted = (
        str(output / name) for name in ("model", "ambiguous.csv", "resolved.csv")
    )
    assert main(["predict", model, rows, "--output", predicted]) == 1
    assert "Set --decimal to" in capsys.readouterr().err
    assert main(["predict", model, rows, "--output", predicted, "--decimal", "."]) == 0
    expected = result.model.predict(pd.DataFrame({"Heat": [4.5], "noise": 1, "site": "north"}))
    assert pd.read_csv(predicted)["probability"].equals(expected["probability"])


def test_missing_column_is_rejected(result):
    with pytest.raises(ColumnError) as raised:
        result.model.predict(UNLABELED.drop(columns="Heat"))
    assert raised.value.column == "Heat"


@pytest.fixture
def noise_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make_table(np.zeros(60), 3).to_csv("p.csv")
    make_table(np.zeros(300), 4).drop(columns="site").to_csv("u.csv")
    return "p.csv", "u.csv"


def test_job_error_keeps_its_type_and_the_path_as_typed(noise_files):
    with pytest.raises(ColumnError) as raised:
        find_positives(*noise_files)
    assert (raised.value.path, raised.value.column) == ("u.csv", "site")
    assert ".pusift" not in str(raised.value)


def test_indistinguishable_sets_give_warning_and_no_estimates(noise_files, capsys):
    command = ["find", "--positive", "p.csv", "--unlabeled", "u.csv", "--output", "out"]
    assert main([*command, "--ignore", "site"]) == 0
    printed, summary = capsys.readouterr(), json.loads(Path("out/summary.json").read_text())
    assert (summary["verdict"], summary["found"]) == ("indistinct", 0)
    assert "Estimated" not in printed.out
    assert summary["warning"] in printed.err
    assert summary["warning"] in html.unescape(Path("out/report.html").read_text())
    assert pd.read_csv("out/found.csv")["id"].str.fullmatch(r"u\.csv:\d+").all()


@pytest.mark.slow
def test_library_returns_ids_as_typed():
    rng = np.random.default_rng(0)
    ids = ["+4412", "007", "1.10", "TRUE", "NA", "-5a", "=1+1", "'quoted", *map(str, range(192))]
    positive = pd.DataFrame(rng.normal(3, size=(60, 2)), columns=["x", "y"])
    unlabeled = pd.DataFrame(rng.normal(size=(200, 2)), columns=["x", "y"]).assign(id=ids)
    unlabeled.loc[:40, ["x", "y"]] += 3
    assert sorted(find_positives(positive, unlabeled).pile["id"]) == sorted(ids)
