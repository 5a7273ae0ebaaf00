"""Settings of the filters, embedded methods and extractors."""

from typing import Literal

from pydantic import Field

from pusift.core.settings import Settings


class TfDfSettings(Settings):
    c: float = Field(10.0, ge=1, description="Weight of repeated occurrences.")


class VarianceSettings(Settings):
    threshold: float = Field(0, ge=0, description="Exclude features with at most this variance.")


class TermStrengthSettings(Settings):
    related: float = Field(10, gt=0, description="Mean number of related rows per row.")
    max_rows: int = Field(10_000, ge=2, description="Maximum size of the random row sample.")


class BinnedSettings(Settings):
    bins: int = Field(10, ge=2, description="Maximum number of bins per numeric feature.")


class MutualInformationSettings(BinnedSettings):
    smoothing: float = Field(
        0, ge=0, description="Pseudocount per term, split by class frequency. Demotes rare terms."
    )


class Chi2Settings(BinnedSettings):
    min_expected: float = Field(5, ge=0, description="`small` applies below this expected count.")
    small: Literal["correct", "drop"] = Field(
        "correct", description="Apply Yates's correction to such a feature, or exclude it."
    )


class CorrelationSettings(Settings):
    max_correlation: float | None = Field(
        None, gt=0, lt=1, description="Maximum absolute correlation with a higher-ranked feature."
    )
    pool: int = Field(10_000, ge=1, description="Top features tested against `max_correlation`.")


class LassoSettings(Settings):
    entries: int = Field(1000, ge=1, description="Stop the path after this many features enter.")
    max_rows: int = Field(50_000, ge=2, description="Maximum rows; large classes are subsampled.")


class ForestSettings(Settings):
    trees: int = Field(200, ge=1, description="Number of trees.")
    max_rows: int = Field(50_000, ge=2, description="Maximum rows; large classes are subsampled.")


class ExtractorSettings(Settings):
    scale: bool = Field(True, description="Apply tf-idf to counts, z-scores to numeric features.")
    max_rows: int = Field(20_000, ge=2, description="Maximum size of the row sample to fit on.")


class PcaSettings(ExtractorSettings):
    max_components: int = Field(1000, ge=1, description="Upper limit on any size, including all.")


class LdaSettings(ExtractorSettings):
    ridge: float | None = Field(
        None,
        ge=0,
        description="Added to the diagonal of the scatter matrix, in units of the total variance. "
        "By default 0 for numeric features with at least ten rows per column, and otherwise 10.",
    )


class KernelSettings(ExtractorSettings):
    gamma: float | None = Field(
        None, gt=0, description="Kernel coefficient. By default 1 / the total variance."
    )
    landmarks: int = Field(
        2000, ge=2, description="Rows in the Nyström approximation. Exact up to this many rows."
    )


class PolynomialSettings(KernelSettings):
    degree: int = Field(2, ge=1, le=10, description="Degree of the polynomial kernel.")


class KernelPcaSettings(KernelSettings, PcaSettings):
    """PCA with a Gaussian kernel."""


class PolyPcaSettings(PolynomialSettings, PcaSettings):
    """PCA with a polynomial kernel."""


class KernelLdaSettings(KernelSettings):
    ridge: float = Field(10, ge=0, description="As for `lda`, in the kernel's feature space.")


class PolyLdaSettings(PolynomialSettings, KernelLdaSettings):
    """LDA with a polynomial kernel."""


class ClustersSettings(ExtractorSettings):
    max_components: int = Field(200, ge=1, description="Upper limit on any size, including all.")
    encoding: Literal["distance", "membership"] = Field(
        "distance", description="Distance to each centroid, or the nearest centroid, one-hot."
    )
