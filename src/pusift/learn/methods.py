"""The registries of two-step methods, and the parsing of learner names."""

from itertools import product

from pusift.core.method import Method, PluginSettings, is_plugin
from pusift.errors import ConfigurationError, suggest_name
from pusift.learn import settings
from pusift.learn.direct.methods import DIRECT_LEARNERS

_NEGATIVES = "pusift.learn.two_step.negatives"
_SVM = "pusift.learn.two_step.iterative_svm"

STEP_1 = {
    "spy": Method("Spy", f"{_NEGATIVES}:select_by_spies", settings.SpySettings),
    "cosine_rocchio": Method(
        "Cosine-Rocchio", f"{_NEGATIVES}:select_by_cosine_rocchio", settings.CosineRocchioSettings
    ),
    "1dnf": Method("1DNF", f"{_NEGATIVES}:select_by_1dnf", settings.OneDnfSettings),
    "nb": Method("NB", f"{_NEGATIVES}:select_by_naive_bayes", settings.NaiveBayesSettings),
    "rocchio": Method("Rocchio", f"{_NEGATIVES}:select_by_rocchio", settings.RocchioSettings),
}
STEP_2 = {
    "em": Method("EM", "pusift.learn.two_step.em:fit_em", settings.EmSettings),
    "isvm": Method("I-SVM", f"{_SVM}:fit_isvm", settings.SvmSettings),
    "svmis": Method("SVM-IS", f"{_SVM}:fit_svmis", settings.SvmIsSettings),
}
COMBINATIONS = [f"{first}+{second}" for first, second in product(STEP_1, STEP_2)]

PAPER_NAMES = {
    "spy+svmis": "S-SVM",
    "rocchio+svmis": "Roc-SVM",
    "rocchio+em": "Roc-EM",
    "nb+svmis": "NB-SVM",
    "nb+em": "NB-EM",
}
"""The combinations that Kaboutari et al. evaluated, in the order of their Figures 1 to 5."""


def normalize_learner_name(name: str) -> str:
    """Return the canonical form of a learner's name, paper name or label, in any letter case."""
    stripped = name.replace(" ", "")
    if ":" in name:
        get_learner_methods(stripped)  # validates the name
        return stripped
    learners = [*COMBINATIONS, *DIRECT_LEARNERS]
    for learner in learners:
        spellings = learner, _join_labels(learner), get_learner_label(learner)
        if stripped.casefold() in (spelling.replace(" ", "").casefold() for spelling in spellings):
            return learner
    suggestion = suggest_name(name, [*learners, *PAPER_NAMES.values()])
    raise ConfigurationError(f"Unknown learner '{name}'. {suggestion}", value=name)


def get_learner_methods(name: str) -> dict[str, Method]:
    """Return the method of a direct learner, or the two methods of a two-step learner, by name."""
    registries = [STEP_1, STEP_2] if "+" in name else [DIRECT_LEARNERS]
    methods = {}
    for key, registry in zip(name.split("+", maxsplit=1), registries, strict=True):
        if not is_plugin(key) and key not in registry:
            message = f"Invalid method '{key}' in learner '{name}'. {suggest_name(key, registry)}"
            raise ConfigurationError(message, value=key)
        methods[key] = registry.get(key) or Method(key, key, PluginSettings)
    return methods


def get_learner_label(name: str) -> str:
    """Return the label of the learner `name` in reports."""
    return PAPER_NAMES.get(name) or _join_labels(name)


def _join_labels(name: str) -> str:
    return " + ".join(method.label for method in get_learner_methods(name).values())
