"""Settings of the searches, and the number of subsets that each one scores."""

from collections.abc import Sequence
from decimal import Decimal
from math import comb
from typing import ClassVar, Literal

from pydantic import Field, field_validator

from pusift.core.settings import Settings
from pusift.errors import ConfigurationError
from pusift.learn.methods import normalize_learner_name

_INCREMENTAL_LEARNERS = ("naive_bayes", "multinomial_nb", "bernoulli_nb", "gaussian_nb")
"""The learners that are updated for each subset. Any other learner is refitted."""


class SearchSettings(Settings):
    default_pool_sizes: ClassVar[tuple[int, int]] = 500, 30
    """For an incremental learner, and for a refitted one."""
    default_count_learner: ClassVar[str] = "multinomial_nb"
    """The meaning of `naive_bayes` on counts. The multinomial model uses only the proportions among
    the selected terms, so it needs terms typical of U as well as of P. A small pool has only P's.
    """

    learner: str = Field(
        "naive_bayes",
        description="Learner that scores a subset: multinomial_nb, bernoulli_nb, gaussian_nb, "
        "naive_bayes (chosen by feature kind and search), or any study learner with its defaults.",
    )
    criterion: Literal["auc", "lee_liu", "accuracy"] | None = Field(
        None,
        description="By default auc (of P against U), or accuracy for more than two classes. "
        "Accuracy treats U as negative, so it suits only fully labeled data.",
    )
    pool: int | None = Field(
        None,
        ge=1,
        le=10_000,
        description="Maximum candidates. Default varies by search and learner.",
    )
    folds: int = Field(5, ge=2, description="Number of cross-validation folds.")
    smoothing: float = Field(0.1, gt=0, description="Smoothing of naive Bayes.")
    max_rows: int = Field(10_000, ge=4, description="Maximum rows; large classes are subsampled.")
    max_subsets: int | None = Field(
        None, ge=1, description="Subset limit. By default 2,000,000 with naive Bayes, else 20,000."
    )

    @field_validator("learner")
    @classmethod
    def _normalize_learner(cls, name: str) -> str:
        key = name.casefold()
        return key if key in _INCREMENTAL_LEARNERS else normalize_learner_name(name)

    def get_wrapped_learner(self) -> str | None:
        return None if self.learner in _INCREMENTAL_LEARNERS else self.learner

    @property
    def pool_size(self) -> int:
        return self.pool or self.default_pool_sizes[self.learner not in _INCREMENTAL_LEARNERS]

    def count_subsets(self, pool_size: int, sizes: Sequence[int | None]) -> int:
        """Return an upper bound on the number of subsets that the search scores."""
        return pool_size * (pool_size + 1) // 2

    def check_subset_count(
        self, pool_size: int, sizes: Sequence[int | None], prefix: str = ""
    ) -> None:
        """Raise `ConfigurationError` above `max_subsets`. `prefix` qualifies the setting names."""
        limit = self.max_subsets or (2_000_000 if self.learner in _INCREMENTAL_LEARNERS else 20_000)
        if (count := self.count_subsets(pool_size, sizes)) > limit:
            count_text = f"{count:,}" if count < 10**15 else f"{Decimal(count):.1e}"
            message = (
                f"A search of {pool_size:,} features would score {count_text} subsets, but "
                f"`{prefix}max_subsets` is {limit:,}. Increase it, or reduce `pool` or the sizes."
            )
            raise ConfigurationError(message, value=count, setting=f"{prefix}max_subsets")


class FilteredSettings(SearchSettings):
    filter: Literal["information_gain", "chi2", "fisher", "bns", "df", "variance"] = Field(
        "information_gain", description="Filter whose top features form the pool."
    )


class ForwardSettings(FilteredSettings):
    def count_subsets(self, pool_size: int, sizes: Sequence[int | None]) -> int:
        return sum(pool_size - step for step in range(max(list_search_sizes(pool_size, sizes))))


class ExhaustiveSettings(FilteredSettings):
    default_pool_sizes = 14, 8
    default_count_learner = "bernoulli_nb"

    def count_subsets(self, pool_size: int, sizes: Sequence[int | None]) -> int:
        if len(search_sizes := list_search_sizes(pool_size, sizes)) == pool_size:
            return 2**pool_size - 1
        return sum(comb(pool_size, size) for size in search_sizes)


class HybridRankingSettings(FilteredSettings):
    default_pool_sizes = 2000, 500

    def count_subsets(self, pool_size: int, sizes: Sequence[int | None]) -> int:
        return pool_size


class HybridSubsetSettings(SearchSettings):
    default_count_learner = "bernoulli_nb"


def list_search_sizes(pool_size: int, sizes: Sequence[int | None]) -> Sequence[int]:
    """Return the subset sizes that must be searched to provide `sizes`.

    None or a size above `pool_size` requests the best subset overall, which requires every size.
    """
    valid_sizes = [size for size in sizes if size is not None and size <= pool_size]
    return valid_sizes if len(valid_sizes) == len(sizes) else range(1, pool_size + 1)
