"""The parameters of the report's jobs."""

import re
from typing import Any

from pusift.core.hashing import digest_json
from pusift.learn.methods import PAPER_NAMES, get_learner_label, get_learner_methods
from pusift.select.methods import get_selector
from pusift.study.plan import Plan
from pusift.study.report.formatting import format_count


def get_report_title(plan: Plan) -> dict[str, str]:
    study, names = plan.study, ", ".join(plan.study.datasets)
    if not plan.pu_datasets:
        return {"title": "Process capability and control", "subtitle": names}
    nouns = "selector", "size", "learner", "seed"
    grid = " × ".join(format_count(len(getattr(study, f"{noun}s")), noun) for noun in nouns)
    return {"title": "Learning from positive and unlabeled data", "subtitle": f"{names}: {grid}"}


def describe_data(plan: Plan) -> dict[str, Any]:
    roles = (
        s for dataset in plan.get_datasets("text").values() for s in dataset.get_sources().values()
    )
    return {
        "corpora": sorted({source.corpus for role in roles for source in role if source.corpus}),
        "labels": {
            "selector": {name: get_selector(name).label for name in plan.study.selectors},
            "learner": {name: get_learner_label(name) for name in plan.study.learners},
        },
    }


def resolve_study(plan: Plan) -> dict[str, Any]:
    """Return the study with every default filled in, including those of its methods."""
    methods: dict[str, Any] = {name: get_selector(name) for name in plan.study.selectors}
    for learner in plan.study.learners:
        methods |= get_learner_methods(learner)
    settings = {name: values for name, values in plan.resolve_methods(methods)[0].items() if values}
    study = plan.study.model_dump(mode="json", exclude_none=True)
    return _remove_credentials(study | {"settings": settings})


def _remove_credentials(value: Any) -> Any:
    """Remove the user information and query of URLs, which may hold a password or token."""
    match value:
        case dict():
            return {key: _remove_credentials(item) for key, item in value.items()}
        case list():
            return list(map(_remove_credentials, value))
        case str() if "://" in value:
            return re.sub(r"(?<=://)[^/]*@|\?.*", "", value)
    return value


def describe_design(plan: Plan) -> dict[str, Any]:
    """Return the fields of `StudyDesign`. Labels are lists, because a job spec sorts its keys."""
    study = plan.study
    selectors = [get_selector(name) for name in study.selectors]
    sources = {
        name: digest_json(dataset.model_dump(mode="json", include=set(dataset.get_sources())))
        for name, dataset in plan.pu_datasets.items()
    }
    return {
        "selectors": study.selectors,
        "selector_labels": [method.label for method in selectors],
        "selector_noun": "selector"
        if any(m.is_extractor or m.uses_sizes for m in selectors)
        else "ranking",
        "sizes": sorted(map(str, study.sizes), key=lambda s: (s == "all", len(s), s)),
        "learners": study.learners,
        "learner_labels": list(map(get_learner_label, study.learners)),
        "step_labels": [
            [m.label for m in get_learner_methods(name).values()] for name in study.learners
        ],
        "figure_numbers": {
            name: n for n, name in enumerate(PAPER_NAMES, 1) if name in study.learners
        },
        "source_digests": sources,
    }
