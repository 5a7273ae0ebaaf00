"""Settings of the two-step methods. The defaults are those of Liu et al. 2003."""

from typing import Annotated, Literal

from pydantic import Field

from pusift.core.settings import Settings

Fraction = Annotated[float, Field(gt=0, lt=1)]


class NaiveBayesSettings(Settings):
    smoothing: float = Field(0.1, gt=0, description="Additive smoothing of each term count.")


class SpySettings(NaiveBayesSettings):
    share: Fraction = Field(0.15, description="Fraction of P that is moved to U as spies.")
    noise: Fraction = Field(0.15, description="Quantile of the spies' scores that bounds RN.")


class RocchioSettings(Settings):
    alpha: float = Field(16, gt=0, description="Weight of a prototype's own class centroid.")
    beta: float = Field(4, ge=0, description="Weight of the other class's centroid.")


class CosineRocchioSettings(RocchioSettings):
    noise: Fraction = Field(0.05, description="Fraction of P below the similarity threshold.")


class EmSettings(NaiveBayesSettings):
    tolerance: float = Field(0.001, gt=0, description="Stop when every posterior changes by less.")
    max_rounds: int = Field(50, ge=1, description="Maximum number of EM iterations.")
    keep: Literal["last", "selected"] = Field(
        "last", description="Return the last classifier, or the one that S-EM's criterion selects."
    )


class SvmSettings(Settings):
    c: float = Field(1, gt=0, description="Cost C of a margin violation.")
    tolerance: float = Field(0.1, gt=0, description="Twice the tolerated KKT violation of a row.")


class SvmIsSettings(SvmSettings):
    max_rejected: Fraction = Field(
        0.08, description="Return the first SVM if the last one's error rate on P exceeds this."
    )


class OneDnfSettings(Settings):
    bins: int = Field(4, ge=2, description="Number of quantile bins per numeric feature.")
    noise: Fraction = Field(
        0.05, description="For numeric features: fraction of P with as few positive bins as RN."
    )
