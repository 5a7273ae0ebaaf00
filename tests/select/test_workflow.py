import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from studies import read_scores, run_study, write_corpus

from pusift.core.paths import ROOT, SCRIPTS
from pusift.select.methods import SELECTORS
from pusift.study.load import load_study

PLUGINS = """
from pusift.errors import CannotFit

def score_rarity(training, settings, seed):
    return -training.vocabulary.df

def raise_cannot_fit(training, settings, seed):
    raise CannotFit("no usable feature")

class RowSums:
    def transform(self, X, size):
        return X.sum(axis=1)[:, None]

def fit_row_sums(training, settings, seed):
    return RowSums()
"""
TEXT_DATASET = {"labeled": "corpus.csv", "topics": ["heart"], "split": {"gamma": 0.5}}
TABLE_DATASET = TEXT_DATASET | {"kind": "table", "labeled": "table.csv", "label": "label"}


def write_numeric_table(path):
    rng = np.random.default_rng(0)
    is_heart = np.arange(300) % 3 == 0
    X = rng.normal(size=(300, 4)) + np.outer(is_heart, [3, -3, 2, 0])
    table = pd.DataFrame(X).add_prefix("x")
    table["color"] = rng.choice(["red", "green", "blue"], 300)
    table.assign(label=np.where(is_heart, "heart", "other")).to_csv(path, index=False)


@pytest.fixture(scope="module")
def study_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("methods")
    write_corpus(directory / "corpus.csv")
    write_numeric_table(directory / "table.csv")
    (directory / "plugins.py").write_text(PLUGINS)
    study = {
        "datasets": {"text": TEXT_DATASET, "table": TABLE_DATASET},
        "selectors": [
            *SELECTORS,
            "plugins:score_rarity",
            "plugins:raise_cannot_fit",
            "plugins:fit_row_sums",
        ],
        "sizes": [3, 20, 10_000, "all"],
        "learners": ["rocchio+svmis"],
        "estimates": False,
        "settings": {
            **{name: {"pool": 25} for name in ("forward", "backward", "hybrid_ranking")},
            "exhaustive": {"pool": 5},
            "forest": {"trees": 20},
            "clusters": {"max_components": 25},
        },
    }
    run_study(directory, study)
    return directory


@pytest.mark.slow
def test_every_method_produces_scored_cells(study_directory):
    best_f1 = read_scores(study_directory).groupby(["selector", "dataset"]).f1.max()
    assert (best_f1[list(SELECTORS)] > 0.6).all()
    assert best_f1.median() > 0.95
    assert best_f1[["plugins:score_rarity", "plugins:fit_row_sums"]].notna().all()


@pytest.mark.slow
def test_out_of_fold_discriminant_projects_hidden_positives_near_p(study_directory):
    (fold,) = study_directory.glob("results/tasks/text/**/full")
    is_labeled = np.load(fold / "train.npz")["labelled"]
    is_positive = np.load(fold / "truth.npz")["train"]
    component = pd.read_parquet(fold / "rankings/kernel_lda.parquet").to_numpy()[: len(is_labeled)]
    masks = is_labeled, is_positive & ~is_labeled, ~is_positive
    labeled_mean, hidden_mean, negative_mean = (component[mask].mean() for mask in masks)
    assert abs(labeled_mean - hidden_mean) < 0.2 * abs(labeled_mean - negative_mean)


@pytest.mark.slow
def test_score_table_records_effective_size(study_directory):
    scores = read_scores(study_directory).query("dataset == 'text'").set_index("selector")
    assert scores.loc["lda", ["size", "requested_sizes"]].tolist() == [1, "3 20 10000 all"]
    assert scores.loc["clusters", "size"].tolist() == [3, 20, 25]


@pytest.mark.slow
def test_cannot_fit_message_becomes_cell_note(study_directory):
    cells = read_scores(study_directory).query("selector == 'plugins:raise_cannot_fit'")
    assert set(cells.note) == {"no usable feature"}
    assert cells.f1.isna().all()


@pytest.mark.slow
def test_report_includes_search_steps_and_components(study_directory):
    report = study_directory / "results/report"
    assert (report / "figures/searches-text.png").exists()
    assert (report / "figures/components-text.png").exists()
    steps = pd.read_csv(report / "tables/search-steps-text.csv").query("Search == 'Forward'")
    stored = pd.read_parquet(next(study_directory.glob("results/tasks/text/**/forward.parquet")))
    assert steps.Feature.tolist()[:5] == stored.term.tolist()[:5]
    assert np.allclose(steps.Score[:5], stored.score[:5])


@pytest.mark.slow
def test_report_overlap_and_stability_are_jaccard_indices(tmp_path):
    write_corpus(tmp_path / "corpus.csv")
    study = {
        "datasets": {"text": TEXT_DATASET},
        "selectors": ["cf", "chi2"],
        "sizes": 30,
        "seeds": [0, 1],
    }
    run_study(tmp_path, study, "--", "report_selectors")

    def read_top_terms(name, seed):
        (path,) = tmp_path.glob(f"results/tasks/**/seed{seed}/full/rankings/{name}.parquet")
        return pd.read_parquet(path).term[:30].tolist()

    def compute_jaccard(first, second):
        return len({*first} & {*second}) / len({*first, *second})

    def read_report_table(name):
        path = tmp_path / f"results/report-parts/selectors/tables/{name}-text.csv"
        return pd.read_csv(path, index_col="Selector")

    cf_terms = [read_top_terms("cf", seed) for seed in (0, 1)]
    chi2_terms = [read_top_terms("chi2", seed) for seed in (0, 1)]
    assert read_report_table("top-features").Features["CF"].split(", ") == cf_terms[0][:12]
    overlap = np.mean(list(map(compute_jaccard, cf_terms, chi2_terms)))
    assert read_report_table("overlap").loc["CF", "Chi-square"] == pytest.approx(overlap)
    stability = compute_jaccard(*chi2_terms)
    assert read_report_table("stability").Mean["Chi-square"] == pytest.approx(stability)


@pytest.mark.slow
def test_search_above_max_subsets_fails_before_any_job(tmp_path):
    study = {"selectors": ["exhaustive"], "settings": {"exhaustive": {"pool": 40}}}
    assert "1,099,511,627,775" in run_study(tmp_path, study, expect_failure=True)
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_frequency_ranking_job_imports_no_heavy_library():
    code = f"""
import runpy, sys, pusift.select.univariate
runpy.run_path({str(SCRIPTS / "rank_features.py")!r})
assert not {{"numba", "sklearn", "matplotlib"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_all_methods_study_lists_every_selector():
    study = load_study([ROOT / "config/studies/all-methods.yaml"])
    assert study.selectors == list(SELECTORS)
