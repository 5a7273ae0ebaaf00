"""Every name in released_names.yaml still exists."""

import json
import re
from inspect import Parameter, signature
from itertools import product
from pathlib import Path
from pkgutil import resolve_name
from typing import Literal, get_args, get_origin

import numpy as np
import pandas as pd
import pytest
import yaml
from pydantic import BaseModel
from studies import generate_documents, run_pusift, run_study, write_corpus

import pusift
from pusift.learn.build import build_learner
from pusift.learn.sample import Rows, Sample
from pusift.process.charts import control_charts
from pusift.process.subgroups import Subgroups
from pusift.study.schema import METHODS, Study
from pusift.tables.estimators import BoxCox

RELEASED = yaml.safe_load(Path(__file__).with_name("released_names.yaml").read_bytes())
METHOD_SECTIONS = "selectors", "step_1", "step_2", "direct_learners"


def parametrize_sections(*sections):
    cases = [
        pytest.param(owner, names.split(), id=owner)
        for section in sections
        for owner, names in RELEASED[section].items()
    ]
    return pytest.mark.parametrize(("owner", "names"), cases)


def flatten_annotation(annotation):
    yield annotation
    for argument in get_args(annotation):
        yield from flatten_annotation(argument)


def find_models(annotation):
    types = [item for item in flatten_annotation(annotation) if isinstance(item, type)]
    return [cls for cls in types if issubclass(cls, BaseModel)]


def resolve_annotation(path):
    """Return the type at the dotted `path`, which starts with "study", a kind or a method."""
    dataset_models = find_models(Study.model_fields["datasets"].annotation)
    roots = {get_args(model.model_fields["kind"].annotation)[0]: model for model in dataset_models}
    roots |= {name: method.settings for name, method in METHODS.items()} | {"study": Study}
    root, *keys = path.split(".")
    annotation = roots[root]
    for key in keys:
        annotation = find_models(annotation)[0].model_fields[key].annotation
    return annotation


def assert_outputs_have_names(directory, outputs, task_directory=""):
    readers = {
        ".csv": pd.read_csv,
        ".json": lambda path: json.loads(path.read_bytes()),
        ".parquet": pd.read_parquet,
    }
    for file_name, names in outputs.items():
        path = directory / file_name.replace("TASK", task_directory)
        assert set(names.split()) <= set(readers[path.suffix](path)), file_name


@parametrize_sections("attributes")
def test_import_paths_and_attributes_exist(owner, names):
    target = resolve_name(owner)
    field_names = getattr(target, "__dataclass_fields__", {})
    assert [name for name in names if not hasattr(target, name) and name not in field_names] == []


@parametrize_sections("parameters")
def test_parameters_keep_names_and_order(owner, names):
    parameters = signature(resolve_name(owner)).parameters
    assert set(names) <= set(parameters)
    positional = [name for name, p in parameters.items() if p.kind != Parameter.KEYWORD_ONLY]
    assert [n for n in positional if n in names] == [n for n in names if n in positional]


@parametrize_sections("study_keys", *METHOD_SECTIONS)
def test_study_keys_exist(owner, names):
    assert set(names) <= set(find_models(resolve_annotation(owner))[0].model_fields)


@parametrize_sections("study_values")
def test_study_values_exist(owner, names):
    types = flatten_annotation(resolve_annotation(owner))
    literals = [get_args(item) for item in types if get_origin(item) is Literal]
    assert set(names) <= set().union(*literals)


def test_study_accepts_every_method_name():
    combinations = list(map("+".join, product(RELEASED["step_1"], RELEASED["step_2"])))
    selectors, learners = [*RELEASED["selectors"]], [*combinations, *RELEASED["direct_learners"]]
    study = Study(selectors=selectors, learners=[*learners, *RELEASED["paper_learners"].split()])
    assert (list(study.selectors), list(study.learners)) == (selectors, learners)


def test_fitted_objects_keep_their_attributes():
    rng, y = np.random.default_rng(0), np.arange(200) < 40
    X = rng.normal(3 * (np.arange(200) < 80)[:, None], size=(200, 3))
    sample, subgroups = Sample(X, y), Subgroups.of(X)
    model = build_learner("auto")(sample, 0)
    assert model.probability(Rows(X)).shape == model.decision(Rows(X)).shape == y.shape
    for instance, names in [
        (sample, "labelled"),
        (model.assessment, "positives verdict"),
        (pusift.AutoPU().fit(X, y), "assessment_ features_ predict_proba score threshold_"),
        (pusift.FeatureSelector("forward", 2).fit(X, y), "order_ step_scores_"),
        (pusift.FeatureSelector("chi2", 2).fit(X, y), "get_feature_names_out scores_"),
        (pusift.FeatureExtractor("lda").fit(X, y), "components_ explained_variance_ratio_"),
        (BoxCox().fit(X), "lambdas_"),
        (subgroups.sigma(), "value"),
        (control_charts(subgroups)["xbar"], "beyond"),
    ]:
        assert [name for name in names.split() if not hasattr(instance, name)] == []


@pytest.mark.slow
@parametrize_sections("options")
def test_command_options_exist(owner, names, tmp_path):
    assert set(names) <= set(re.findall(r"--[\w-]+", run_pusift(tmp_path, owner, "--help")))


@pytest.mark.slow
def test_study_keeps_targets_output_paths_and_plugin_interface(tmp_path):
    write_corpus(tmp_path / "corpus.csv", count_per_topic=30)
    (tmp_path / "plugin.py").write_text(
        "def score(training, settings, seed):\n"
        "    return training.vocabulary.cf / (training.vocabulary.df + settings.offset)\n"
    )
    study = {
        "datasets": {"news": {"labeled": "corpus.csv", "topics": "heart", "split": {"gamma": 0.5}}},
        "selectors": ["df", "plugin:score"],
        "sizes": [100],
        "learners": ["rocchio+em"],
        "settings": {"plugin:score": {"offset": 1}},
    }
    task_directory = "tasks/news/heart/gamma=0.5/seed0/full"
    combination_path = f"results/{task_directory}/cells/rocchio+em.parquet"
    run_study(tmp_path, study, *RELEASED["targets"].split(), combination_path)
    assert_outputs_have_names(tmp_path / "results", RELEASED["study_outputs"], task_directory)
    assert (tmp_path / "results/report/index.html").is_file()
    assert "fit_cells" in run_study(tmp_path, study, "--list-rules").split()


@pytest.mark.slow
def test_find_positives_keeps_options_attributes_and_output_paths(tmp_path):
    corpus = pd.DataFrame(generate_documents(), columns=["body", "topic"]).reset_index(names="key")
    options = {"kind": "text", "text_column": "body", "id_column": "key", "language": "none"}
    options |= {"ignore": None, "decimal": None, "configfile": None}
    options |= {"learner": "nb+em", "seed": 1, "cores": 1}
    result = pusift.find_positives(corpus[:40], corpus[40:], output=tmp_path, **options)
    assert (len(result.pile), result.summary["verdict"]) == (200, "ok")
    assert "words" in result.model.predict(corpus.body[:1], explain=True)
    assert_outputs_have_names(tmp_path, RELEASED["find_outputs"])
    for file_name in "report.html", "model/model.json", "model/arrays.npz":
        assert (tmp_path / file_name).is_file()
