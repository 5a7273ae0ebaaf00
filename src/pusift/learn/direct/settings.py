"""Settings of the direct learners."""

from typing import Literal

from pydantic import Field, PositiveFloat

from pusift.core.settings import Settings
from pusift.learn.settings import Fraction


class BiasedSvmSettings(Settings):
    costs: tuple[PositiveFloat, ...] = Field(
        (0.01, 0.03, 0.1, 0.3), min_length=1, description="Grid of costs of an error on U."
    )
    ratios: tuple[PositiveFloat, ...] = Field(
        (1, 3, 10, 20, 50, 100, 200), min_length=1, description="Grid of cost ratios of P to U."
    )
    holdout: Fraction = Field(0.3, description="Fraction of P and U held out to select the costs.")


class BaseLearnerSettings(Settings):
    base: Literal["linear", "trees"] = Field(
        "linear", description="The base learner. Boosted trees do not support counts."
    )


class ElkanNotoSettings(BaseLearnerSettings):
    c: float = Field(10, gt=0, description="Inverse regularization of the linear base learner.")
    folds: int = Field(5, ge=2, description="Number of folds for the out-of-fold scores.")


class BaggingSettings(BaseLearnerSettings):
    c: float = Field(0.3, gt=0, description="Cost of an error on U, for the linear base learner.")
    bags: int = Field(20, ge=1, description="Number of models in the ensemble.")
    draws: float = Field(5, gt=0, description="Rows drawn from U per bag, as a multiple of |P|.")


class NnpuSettings(Settings):
    share: Fraction | None = Field(None, description="Class prior of U. Estimated by default.")
    penalty: float = Field(3e-4, ge=0, description="Coefficient of the L2 penalty ½‖w‖².")
    steps: int = Field(100, ge=1, description="Number of gradient descent steps.")
    rate: float = Field(0.5, gt=0, description="Initial learning rate, which decays linearly to 0.")


class AutoSettings(Settings):
    confidence: Fraction = Field(0.9, description="Level of the credible intervals.")
