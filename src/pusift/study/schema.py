"""The schema of the study file, from which validation, defaults and the reference all derive."""

import re
from typing import Annotated, Any, Literal, Union

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, field_validator

from pusift.core.method import Method
from pusift.core.settings import OneOrMore, Settings
from pusift.crawl.settings import CrawlSettings
from pusift.learn.direct.methods import DIRECT_LEARNERS
from pusift.learn.methods import COMBINATIONS, STEP_1, STEP_2, normalize_learner_name
from pusift.select.methods import SELECTORS, normalize_selector_name
from pusift.study.kinds import KINDS
from pusift.text.settings import TextSettings

METHODS: dict[str, Method] = {**SELECTORS, **STEP_1, **STEP_2, **DIRECT_LEARNERS}
KIND_TAGS = {f"<{name}>": kind.settings for name, kind in KINDS.items()}
"""Tags of the data set union. The brackets distinguish them from keys in an error's location."""


def _get_kind_tag(entry: Any) -> str:
    kind = entry.get("kind", "text") if isinstance(entry, dict) else getattr(entry, "kind", "text")
    return f"<{kind}>"


def _check_dataset_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,99}", name):
        raise ValueError("a data set name may contain only letters, digits, spaces and _ . + -")
    return name


def _parse_size(value: Any) -> Any:
    if str(value).casefold() == "all":
        return "all"
    if not str(value).isdecimal() or int(value) < 1:
        raise ValueError(f"a size must be an integer >= 1 or all, got '{value}'")
    return int(value)


Dataset: Any = Annotated[
    Union[*(Annotated[model, Tag(tag)] for tag, model in KIND_TAGS.items())],
    Discriminator(_get_kind_tag),
]


class Study(Settings):
    datasets: dict[Annotated[str, AfterValidator(_check_dataset_name)], Dataset] = Field(
        {"20newsgroups": {"labeled": {"corpus": "20newsgroups"}, "topics": ["sci.med"]}},
        min_length=1,
        validate_default=True,
        description="The data sets by name. They replace the default one.",
    )
    text: TextSettings = Field(default_factory=TextSettings, description="Text preprocessing.")
    crawl: CrawlSettings = Field(default_factory=CrawlSettings, description="How URLs are fetched.")
    selectors: OneOrMore[Annotated[str, AfterValidator(normalize_selector_name)]] = Field(
        ["cf", "df", "cf_idf", "tf_df"], description="Selectors and extractors."
    )
    sizes: OneOrMore[Annotated[int | Literal["all"], BeforeValidator(_parse_size)]] = Field(
        [200, 400, 600, 1000, 2000, 3000, 5000, 10000],
        description="Numbers of features or components, or all.",
    )
    learners: OneOrMore[Annotated[str, AfterValidator(normalize_learner_name)]] = Field(
        COMBINATIONS, description="Two-step combinations as step1+step2, and direct learners."
    )
    seeds: OneOrMore[Annotated[int, Field(ge=0)]] = Field([0], description="One run per seed.")
    estimates: bool = Field(
        True,
        description="Also estimate each cell's scores without test labels, from a second fit that "
        "holds out part of P and U. A task with no test set is always scored that way.",
    )
    settings: dict[str, dict[str, Any]] = Field({}, description="Settings by method name.")

    @field_validator("selectors", "sizes", "learners", "seeds")
    @classmethod
    def _deduplicate_values(cls, values: list[Any]) -> list[Any]:
        return list(dict.fromkeys(values))
