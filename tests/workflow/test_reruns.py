"""After a change, only the dependent jobs rerun, and the scores equal those of a clean run."""

import os
import random
import shutil

import pytest
from studies import WORDS, read_scores, write_corpus

pytestmark = pytest.mark.slow

FIT = {"fit_cells", "collect_scores"}
RANK = FIT | {"rank_features"}
SPLIT = RANK | {"filter_features", "split_task", "count_vocabulary", "score_baselines"}
COUNT = SPLIT | {"count_terms", "merge_shards"}
INGEST = COUNT | {"ingest_documents"}
CHANGES = {}


def register_change(rules, fitted_count):
    """Register an edit, the `rules` that it must rerun, and how many of 8 cells it must refit."""

    def add_to_registry(edit):
        CHANGES[edit.__name__] = edit, rules, fitted_count
        return edit

    return add_to_registry


def get_first_post(sandbox):
    return min((sandbox.working_directory / "posts/heart").iterdir())


def append_text(path, text):
    path.write_text(path.read_text() + text)


def append_to_study(sandbox, key, value):
    sandbox.update_study(**{key: [*sandbox.read_study()[key], value]})


@register_change(INGEST, 8)
def edit_and_backdate_file(sandbox):
    post, before = get_first_post(sandbox), get_first_post(sandbox).stat()
    post.write_text(post.read_text()[::-1])
    os.utime(post, ns=(before.st_atime_ns, before.st_mtime_ns - 10**12))


@register_change(INGEST, 8)
def add_old_file(sandbox):
    sandbox.write_file("posts/chess/new.txt", " ".join(WORDS[:30]))
    os.utime(sandbox.working_directory / "posts/chess/new.txt", (0, 0))


@register_change(INGEST, 8)
def remove_file(sandbox):
    get_first_post(sandbox).unlink()


@register_change(COUNT, 8)
def change_stop_list(sandbox):
    append_text(sandbox.working_directory / "stop.txt", WORDS[0])


@register_change(FIT, 4)
def swap_settings(sandbox):
    sandbox.update_study(
        settings=sandbox.read_study()["settings"] | {"rocchio": {"alpha": 4, "beta": 16}}
    )


@register_change(FIT, 4)
def set_learner_setting(sandbox):
    sandbox.update_study(settings=sandbox.read_study()["settings"] | {"em": {"max_rounds": 1}})


@register_change(FIT, 4)
def edit_library(sandbox):
    sandbox.replace_text(
        sandbox.checkout / "src/pusift/learn/two_step/em.py", "1 / (1 +", "0.5 / (1 +"
    )


@register_change(RANK, 4)
def edit_plugin(sandbox):
    sandbox.replace_text(sandbox.working_directory / "mine.py", "1.0 *", "-1.0 *")


@register_change(INGEST, 8)
def upgrade_dependency(sandbox):
    record = sandbox.checkout / "src/numpy-99.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: numpy\nVersion: 99.0.0\n")


@register_change(FIT, 4)
def delete_state_and_change_setting(sandbox):
    shutil.rmtree(sandbox.working_directory / ".snakemake")
    sandbox.update_study(settings=sandbox.read_study()["settings"] | {"nb": {"smoothing": 5}})


@register_change(RANK, 0)  # the sizes are a parameter of a plug-in
def drop_size(sandbox):
    sandbox.update_study(sizes=sandbox.read_study()["sizes"][1:])


@register_change(FIT, 4)
def add_learner(sandbox):
    append_to_study(sandbox, "learners", "spy+isvm")


@register_change(FIT | {"filter_features"}, 4)
def add_selector(sandbox):
    append_to_study(sandbox, "selectors", "cf_idf")


@register_change(RANK, 4)
def add_size(sandbox):
    append_to_study(sandbox, "sizes", 90)


@register_change(SPLIT, 8)
def add_seed(sandbox):
    append_to_study(sandbox, "seeds", 1)


@register_change(SPLIT, 8)
def add_topic(sandbox):
    datasets = sandbox.read_study()["datasets"]
    datasets["posts"]["topics"].insert(0, "chess")
    sandbox.update_study(datasets=datasets)


@register_change(INGEST, 8)
def add_dataset(sandbox):
    write_corpus(sandbox.working_directory / "more.csv", count_per_topic=40, seed=1)
    more = {"labeled": "more.csv", "topics": ["orbit"], "split": {"gamma": 0.5}}
    sandbox.update_study(datasets={"more": more} | sandbox.read_study()["datasets"])


@pytest.mark.parametrize("name", CHANGES)
def test_change_reruns_only_dependent_rules(sandbox, tmp_path, name):
    edit, rules, fitted_count = CHANGES[name]
    edit(sandbox)
    result = sandbox.run_workflow()
    assert (result.rules, result.fitted_count) == (rules, fitted_count)
    sandbox.assert_matches_clean_run(tmp_path / "clean")


@pytest.mark.parametrize("seed", range(2))
def test_random_change_sequence_matches_clean_run(sandbox, tmp_path, seed):
    rng = random.Random(seed)
    for name in rng.sample(sorted(CHANGES), 6):
        CHANGES[name][0](sandbox)
        if rng.random() < 0.7:
            sandbox.run_workflow(rng.choice(["counts", "rankings", "scores", "scores"]))
    sandbox.run_workflow()
    sandbox.assert_matches_clean_run(tmp_path / "clean")


def test_move_comment_touch_and_deleted_state_rerun_nothing(sandbox):
    for path in (
        sandbox.checkout / "src/pusift/learn/two_step/em.py",
        sandbox.working_directory / "mine.py",
    ):
        append_text(path, "# A comment.\n")
    append_text(sandbox.checkout / "scripts/fit_cells.py", "# A comment.\n")
    get_first_post(sandbox).touch()
    assert sandbox.run_workflow().rules == set()
    shutil.rmtree(sandbox.working_directory / ".snakemake")
    assert sandbox.run_workflow().rules == set()


def test_reverted_change_restores_scores_from_cell_cache(sandbox):
    before, study = read_scores(sandbox.working_directory), sandbox.read_study()
    set_learner_setting(sandbox)
    sandbox.run_workflow()
    assert not read_scores(sandbox.working_directory).equals(before)
    sandbox.update_study(**study)
    assert sandbox.run_workflow().fitted_count == 0
    assert read_scores(sandbox.working_directory).equals(before)


def test_report_refits_nothing_and_omits_dropped_learner(sandbox):
    page = sandbox.working_directory / "results/report/index.html"
    sandbox.run_workflow("all")
    assert "NB-EM" in page.read_text()
    append_text(sandbox.checkout / "resources/templates/report.css", "h1 { color: #123456 }")
    assert not sandbox.run_workflow("all").rules & INGEST
    assert "#123456" in page.read_text()
    sandbox.update_study(learners=["rocchio+svmis"])
    assert sandbox.run_workflow("all").fitted_count == 0
    for file in page, *page.parent.glob("tables/*"):
        assert "NB-EM" not in file.read_text()
    assert not list(page.parent.glob("figures/*nb*"))


def test_dry_run_lists_stale_rules_and_changed_setting(sandbox):
    set_learner_setting(sandbox)
    result = sandbox.run_workflow("scores", "--dry-run")
    assert (result.rules, result.fitted_count) == (FIT, 0)
    assert "em > max_rounds" in result.output


def test_combination_file_target_fills_cell_cache(sandbox):
    result = sandbox.run_workflow(
        "results/tasks/posts/heart/gamma=0.5/seed0/full/cells/spy+em.parquet"
    )
    assert (result.rules, result.fitted_count) == ({"fit_combination"}, 4)
    append_to_study(sandbox, "learners", "spy+em")
    assert sandbox.run_workflow().fitted_count == 0
