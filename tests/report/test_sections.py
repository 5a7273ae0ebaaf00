import json

import numpy as np
import pyarrow as pa
import pytest
from scipy import stats

from pusift.files.skipped import SKIPPED_SCHEMA
from pusift.report.blocks import Figure, Findings, Table
from pusift.report.parts import write_part
from pusift.select.methods import SELECTORS
from pusift.study.report.comparisons import build_comparison_sections
from pusift.study.report.data import build_data_section
from pusift.study.report.summary import build_summary_sections

pytestmark = pytest.mark.filterwarnings("error")

SMALL_GRID = {"selectors": ["cf", "df"], "sizes": [10, 20], "learners": ["rocchio+em", "nb+em"]}
PU_DATASET = {"positive": "p", "unlabeled": "u"}


def make_dataset(topics, path="news.csv", **entry):
    return {"labeled": path, "topics": list(topics), **entry}


def build_sections(study):
    return [
        *build_summary_sections(study.result_sets),
        *build_comparison_sections(study.result_sets),
    ]


def get_blocks(study, block_type):
    return [
        b for section in build_sections(study) for b in section.blocks if isinstance(b, block_type)
    ]


def get_rows(study, name):
    """Return the rows of the table `name` as dicts, keyed by their first column."""
    (table,) = (table for table in get_blocks(study, Table) if table.name == name)
    return {row[0]: dict(zip(table.header, row, strict=True)) for row in table.rows}


def test_seeds_and_splits_are_averaged_within_tasks(simulate_study):
    datasets = {"news": make_dataset("abcde", split={"gamma": [0.3, 0.7]})}
    study = simulate_study(datasets=datasets, seeds=[0, 1, 2], **SMALL_GRID)
    scores = study.scores.to_pandas()
    by_task = scores.pivot_table("f1", "task", "selector").rename(columns=str.upper)
    ((first, pair),) = get_rows(study, "selectors-pairs").items()
    expected = stats.ttest_rel(by_task[first], by_task[pair["Second"]])
    assert (pair["Tasks"], pair["p"]) == (5, pytest.approx(expected.pvalue))
    assert pair["Difference"][1:] == pytest.approx(expected.confidence_interval())

    roc_em = scores.query("learner == 'rocchio+em'")
    means = roc_em.query("selector == 'df'").groupby("task").f1.mean()
    interval = stats.ttest_1samp(means, 0).confidence_interval()
    assert get_rows(study, "table-1")["Roc-EM"]["DF"] == pytest.approx((means.mean(), *interval))
    at_gamma = roc_em.query("split == 'gamma=0.7'").f1.mean()
    assert get_rows(study, "splits-news")["Roc-EM"]["γ = 0.7"].value == pytest.approx(at_gamma)


def test_same_topic_and_source_in_two_datasets_counts_as_one_task(simulate_study):
    datasets = {"one": make_dataset("ab"), "two": make_dataset("bc", split={"gamma": 0.3})}
    study = simulate_study(
        datasets=datasets | {"three": make_dataset("a", "other.csv")}, **SMALL_GRID
    )
    assert study.result_sets[0].task_count == 4
    assert list(get_rows(study, "datasets")["Tasks"].values())[2:] == [2, 2, 1]


def test_true_effect_is_significant_across_tasks_but_untested_on_one_task(simulate_study):
    def add_effect(row):
        return {"f1": row["f1"] + 0.3 * (row["selector"] == "df")}

    (findings,) = get_blocks(
        simulate_study(add_effect, datasets={"news": make_dataset("abcdef")}, **SMALL_GRID),
        Findings,
    )
    assert findings.items[0].value == "DF"
    assert ["statistically significant" in finding.detail for finding in findings.items] == [
        1,
        0,
        0,
    ]
    study = simulate_study(
        add_effect, datasets={"news": make_dataset("a")}, seeds=list(range(10)), **SMALL_GRID
    )
    assert "10 of 10 runs. One task allows no" in get_blocks(study, Findings)[0].items[0].detail
    assert np.isnan(get_rows(study, "selectors-pairs")["DF"]["p"])


def test_model_selection_without_labels_uses_only_estimates(simulate_study):
    study = simulate_study(datasets={"news": make_dataset("abc")}, **SMALL_GRID)
    scores, summary = study.scores.to_pandas(), get_rows(study, "answer")
    for label, column in [
        ("Selected by estimated F1 (no test labels)", "estimated_f1"),
        ("Best cell of each run (optimistic)", "f1"),
    ]:
        expected = scores.f1[scores.groupby("task")[column].idxmax()].mean()
        assert summary[label]["F1"].value == pytest.approx(expected)


def test_estimates_are_never_averaged_with_test_scores(simulate_study):
    study = simulate_study(
        lambda row: {"f1": 0.1 if row["estimated"] else 0.8},
        datasets={"news": make_dataset("ab"), "pu": PU_DATASET},
        **SMALL_GRID,
    )
    assert get_rows(study, "learners")["NB-EM"]["F1"].value == pytest.approx(0.8)
    assert get_rows(study, "estimated-learners")["NB-EM"]["Estimated F1"].value == pytest.approx(
        0.1
    )
    baseline = get_rows(study, "estimated-answer")["All-positive baseline"]
    assert baseline["Estimated F1"].value == pytest.approx(0.4)


def test_shared_fit_counts_for_each_requested_size(simulate_study):
    def merge_df_sizes(row):
        if row["selector"] == "cf":
            return {"f1": 0.5}
        return {"f1": 0.9, "size": 7, "requested_sizes": "10 20"} if row["size"] == 10 else None

    study = simulate_study(merge_df_sizes, datasets={"news": make_dataset("ab")}, **SMALL_GRID)
    assert [row["F1"].value for row in get_rows(study, "sizes").values()] == pytest.approx(
        [0.7, 0.7]
    )


def test_failed_fits_count_as_zero_and_are_listed_with_reasons(simulate_study):
    def simulate_failures(row):
        if row["task"] == "c":
            return {"f1": None, "note": "the test rows hold no positive"}
        is_failed = row["learner"] == "nb+em" and row["size"] == 10
        return {"f1": None, "note": "RN is empty"} if is_failed else {"f1": 0.8}

    study = simulate_study(simulate_failures, datasets={"news": make_dataset("abc")}, **SMALL_GRID)
    row = get_rows(study, "learners")["NB-EM"]
    actual = row["F1"].value, row["Failure rate"], row["Mean of successful fits"]
    assert actual == pytest.approx((0.4, 0.5, 0.8))
    assert any("Of 16 cells, 4 could not be fitted" in text for text in get_blocks(study, str))
    tasks = study.tasks.append_column("duplicates", pa.array(["{}"] * 3))
    datasets = {"news": (pa.table({"digest": [1]}), SKIPPED_SCHEMA.empty_table())}
    unscored = build_data_section(datasets, [], tasks, study.scores).blocks[-1]
    assert [row[:3] for row in unscored.rows] == [
        ["RN is empty", "counts as 0", 4],
        ["the test rows hold no positive", "run excluded", 8],
    ]


def test_step_1_techniques_are_compared_over_shared_step_2_techniques(simulate_study):
    study = simulate_study(
        lambda row: {"f1": 0.9 if row["learner"].endswith("+em") else 0.5},
        datasets={"news": make_dataset("ab")},
        learners=["S-SVM", "Roc-SVM", "Roc-EM"],
    )
    assert [row["F1"].value for row in get_rows(study, "step-1").values()] == [0.5, 0.5]


STUDY_SHAPES = {
    "one cell": {"selectors": ["df"], "sizes": ["all"], "learners": ["nb+em"]},
    "no test set": {"datasets": {"pu": PU_DATASET}, **SMALL_GRID},
    "every selector": {
        "datasets": {"news": make_dataset("abc")},
        "selectors": list(SELECTORS),
        "sizes": ["all", 10],
        "learners": ["auto", "my.plugins.with_a_long_name:step+em"],
    },
    "one size": {
        "datasets": {"news": make_dataset("ab", split={"hidden": [0.1, 0]})},
        "sizes": [50],
        "learners": ["bagging", "spy+em", "spy+svmis", "nb+svmis"],
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("shape", STUDY_SHAPES)
def test_report_renders_for_every_study_shape(simulate_study, tmp_path, shape):
    def simulate_failures(row):
        return {"f1": None, "note": "too many"} if row["selector"] == "exhaustive" else {}

    study = simulate_study(simulate_failures, **STUDY_SHAPES[shape])
    write_part(tmp_path / "part", build_sections(study))
    for block_type, directory, suffixes in [
        (Figure, "figures", [".pdf", ".png"]),
        (Table, "tables", [".csv", ".tex"]),
    ]:
        expected = [block.name + x for block in get_blocks(study, block_type) for x in suffixes]
        assert sorted(expected) == sorted(x.name for x in tmp_path.glob(f"part/{directory}/*"))
    page = json.loads((tmp_path / "part/sections.json").read_text())
    assert page[0]["title"].startswith("Summary")
    assert all(
        title.endswith("(estimates)") == (shape == "no test set")
        for title in (s["title"] for s in page)
    )
    text = str([{**b, "svg": ""} for section in page for b in section["blocks"]])
    assert "nan" not in text and "None" not in text


def test_study_without_scores_has_only_a_summary_notice(simulate_study):
    (section,) = build_sections(simulate_study(lambda row: {"f1": None}, **SMALL_GRID))
    assert "No cell has a score" in section.blocks[0]
