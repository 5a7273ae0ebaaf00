"""The registry of selectors and extractors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pusift.core.method import Method, PluginSettings, is_plugin
from pusift.errors import ConfigurationError, suggest_name
from pusift.select import settings as s
from pusift.select.search import settings as search


@dataclass(frozen=True)
class Selector(Method):
    """A registry entry for a selector or extractor."""

    is_extractor: bool = False
    """Whether it constructs new features instead of selecting existing ones."""
    uses_sizes: bool = False
    """Whether it reads `TrainingSet.sizes`. Its result at one size must not depend on the rest."""
    is_supervised: bool = True
    """Whether it reads `TrainingSet.y`, which in a PU task distinguishes P from U."""


def _make_entry(label: str, target: str, *args: Any, **flags: Any) -> Selector:
    """Return a `Selector` whose `target` is relative to this package."""
    return Selector(label, f"pusift.select.{target}", *args, **flags)


_make_unsupervised = partial(_make_entry, is_supervised=False)
_make_extractor = partial(_make_entry, is_extractor=True, uses_sizes=True, is_supervised=False)
_make_lda = partial(_make_extractor, is_supervised=True)

SELECTORS = {
    "cf": _make_unsupervised("CF", "univariate:score_cf"),
    "df": _make_unsupervised("DF", "univariate:score_df"),
    "cf_idf": _make_unsupervised("CF-IDF", "univariate:score_cf_idf"),
    "tf_df": _make_unsupervised("TF-DF", "univariate:score_tf_df", s.TfDfSettings),
    "variance": _make_unsupervised("Variance", "univariate:score_variance", s.VarianceSettings),
    "term_strength": _make_unsupervised(
        "Term strength", "term_strength:score_term_strength", s.TermStrengthSettings
    ),
    "random": _make_unsupervised("Random", "univariate:draw_random_scores"),
    "information_gain": _make_entry(
        "Information gain", "contingency:score_information_gain", s.BinnedSettings
    ),
    "mutual_information": _make_entry(
        "Mutual information", "contingency:score_pmi", s.MutualInformationSettings
    ),
    "chi2": _make_entry("Chi-square", "contingency:score_chi2", s.Chi2Settings),
    "fisher": _make_entry("Fisher's score", "univariate:score_fisher"),
    "correlation": _make_entry(
        "Correlation", "correlation:rank_by_correlation", s.CorrelationSettings
    ),
    "bns": _make_entry("BNS", "contingency:score_bns", s.BinnedSettings),
    "forward": _make_entry(
        "Forward", "search.wrappers:search_forward", search.ForwardSettings, uses_sizes=True
    ),
    "backward": _make_entry("Backward", "search.wrappers:search_backward", search.FilteredSettings),
    "exhaustive": _make_entry(
        "Exhaustive",
        "search.wrappers:search_all_subsets",
        search.ExhaustiveSettings,
        uses_sizes=True,
    ),
    "lasso": _make_entry("LASSO", "lasso:score_lasso", s.LassoSettings),
    "forest": _make_entry("Forest", "forest:score_importance", s.ForestSettings),
    "hybrid_ranking": _make_entry(
        "Hybrid ranking", "search.wrappers:search_ranking", search.HybridRankingSettings
    ),
    "hybrid_subset": _make_entry(
        "Hybrid subset", "search.wrappers:search_cfs_subset", search.HybridSubsetSettings
    ),
    "pca": _make_extractor("PCA", "extract.pca:fit_pca", s.PcaSettings),
    "kernel_pca": _make_extractor("Kernel PCA", "extract.kernels:fit_pca", s.KernelPcaSettings),
    "poly_pca": _make_extractor("Polynomial PCA", "extract.kernels:fit_pca", s.PolyPcaSettings),
    "lda": _make_lda("LDA", "extract.lda:fit_lda", s.LdaSettings),
    "kernel_lda": _make_lda("Kernel LDA", "extract.kernels:fit_lda", s.KernelLdaSettings),
    "poly_lda": _make_lda("Polynomial LDA", "extract.kernels:fit_lda", s.PolyLdaSettings),
    "clusters": _make_extractor("Clusters", "extract.clusters:fit_clusters", s.ClustersSettings),
}

SINGLE_PASS_SELECTORS = [
    *("cf", "df", "cf_idf", "tf_df", "variance", "random"),
    *("information_gain", "mutual_information", "chi2", "fisher", "bns"),
]
"""The filters that run locally, because they take less time than submitting a cluster job."""


def normalize_selector_name(name: str) -> str:
    """Return the registry key whose name or report label equals `name`, ignoring case."""
    if is_plugin(name):
        return name
    for key, method in SELECTORS.items():
        if name.casefold() in (key, method.label.casefold()):
            return key
    message = f"'{name}' is not a selector. {suggest_name(name, SELECTORS)}"
    raise ConfigurationError(message, value=name)


def get_selector(name: str) -> Selector:
    """Return the entry for a registry key, or for a plug-in named as `module:function`."""
    return (
        Selector(name, name, PluginSettings, uses_sizes=True)
        if is_plugin(name)
        else SELECTORS[name]
    )


def normalize_sizes(sizes: Iterable[int | str]) -> list[int | None]:
    """Convert a study's `sizes` to `TrainingSet.sizes`, in which None means "all"."""
    return [None if size == "all" else int(size) for size in sizes]


def check_searches(
    names: Iterable[str], sizes: Sequence[int | str], settings: Mapping[str, Any]
) -> None:
    """Raise `ConfigurationError` if a search would exceed `max_subsets`. Reads no data."""
    for name in names:
        if issubclass(model := get_selector(name).settings, search.SearchSettings):
            values = model.model_validate(settings.get(name, {}))
            values.check_subset_count(values.pool_size, normalize_sizes(sizes), f"settings.{name}.")
