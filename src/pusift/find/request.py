"""The options of `find`, and the study that they define."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pusift.errors import ConfigurationError, suggest_name
from pusift.find.kind_detection import detect_kind
from pusift.find.layout import DATASET_NAME
from pusift.find.publish import RESULT_FILES, SUMMARY_FILE
from pusift.find.sources import check_paths_disjoint, parse_source
from pusift.study.kinds import KINDS
from pusift.study.load import check_study, load_study
from pusift.text.languages import resolve_language

_CONFIGFILE_KEYS = {"text", "crawl", "settings"}
_PATH_KEYS = ("path", "urls", "dump")


@dataclass(frozen=True)
class FindRequest:
    """The options of `pusift find`. None leaves an option at its default."""

    positive: Sequence[str]
    unlabeled: Sequence[str]
    output: Path
    kind: str | None = None
    text_column: str | Sequence[str] | None = None
    id_column: str | None = None
    ignore: Sequence[str] | None = None
    decimal: str | None = None
    language: str | None = None
    learner: str | None = None
    seed: int | None = None
    cores: int | None = None
    configfile: Path | None = None
    encoding: str | None = None

    @property
    def title(self) -> str:
        return f"Positives in {', '.join(self.unlabeled[:3])}{', …' * (len(self.unlabeled) > 3)}"

    def build_study(self, path_prefix: str) -> dict[str, Any]:
        """Return a validated study, with `path_prefix` prepended to each relative path."""
        if self.cores is not None and self.cores < 1:
            raise ConfigurationError(f"--cores must be >= 1, got {self.cores}.", setting="cores")
        if ":" in (self.learner or ""):
            message = "--learner must be a built-in learner, because a saved model holds no code."
            raise ConfigurationError(message, setting="learner")
        study = self._read_configfile()
        study |= {"learners": [self.learner or "auto"], "seeds": [self.seed or 0]}
        text = study.setdefault("text", {})
        if self.language:
            language = resolve_language(self.language) or self.language.casefold()
            text.update(stopwords=language, stemmer="porter" if language == "english" else language)
        elif Path(text.get("stopwords", "")).is_file():
            text["stopwords"] = _prepend_prefix(path_prefix, text["stopwords"])
        study["datasets"] = {DATASET_NAME: self._build_dataset(path_prefix)}
        check_study(study, "The request")
        return study

    def _read_configfile(self) -> dict[str, Any]:
        if not self.configfile:
            return {}
        entries = load_study([Path(self.configfile)]).model_dump(mode="json", exclude_unset=True)
        if key := min(entries.keys() - _CONFIGFILE_KEYS, default=None):
            message = f"`find` accepts only `text`, `crawl` and `settings` in {self.configfile}."
            raise ConfigurationError(
                f"{message} Remove `{key}`.", path=self.configfile, setting=key
            )
        return entries

    def _build_dataset(self, path_prefix: str) -> dict[str, Any]:
        defaults = {"encoding": self.encoding} if self.encoding else {}
        roles = {
            role: [defaults | parse_source(argument) for argument in getattr(self, role)]
            for role in ("positive", "unlabeled")
        }
        sources = roles["positive"] + roles["unlabeled"]
        outputs = [self.output / name for name in (*RESULT_FILES, SUMMARY_FILE)]
        for path in (source[key] for source in sources for key in _PATH_KEYS if key in source):
            check_paths_disjoint(str(path), outputs)
        kind = self._resolve_kind(sources)
        keys = {"text": self.text_column, "id": self.id_column, "ignore": self.ignore}
        keys = {key: value for key, value in (keys | {"decimal": self.decimal}).items() if value}
        # These keys belong to each source of text, and to the data set for other kinds.
        dataset: dict[str, Any] = {"kind": kind} | ({} if kind == "text" else keys)
        for role, role_sources in roles.items():
            # No result shows the ids of P, so its files need not have that column.
            source_keys = {k: v for k, v in keys.items() if (k, role) != ("id", "positive")}
            dataset[role] = [
                (source_keys if kind == "text" and "path" in source else {})
                | source
                | {k: _prepend_prefix(path_prefix, source[k]) for k in _PATH_KEYS if k in source}
                for source in role_sources
            ]
        return dataset

    def _resolve_kind(self, sources: list[dict[str, Any]]) -> str:
        kind = self.kind or (
            "text" if self.text_column else detect_kind(sources, self.ignore or ())
        )
        if kind not in (supported := [name for name in KINDS if KINDS[name].supports_find]):
            message = f"`find` does not support --kind {kind}. {suggest_name(kind, supported)}"
            raise ConfigurationError(message, setting="kind", value=kind)
        table_options = {"ignore": self.ignore, "decimal": self.decimal}
        text_options = {"text": self.text_column, "language": self.language}
        for name, value in (table_options if kind == "text" else text_options).items():
            if value:
                message = (
                    f"--{name} is not valid for input of kind {kind}. Remove it, or set --kind."
                )
                raise ConfigurationError(message, setting=name)
        return kind


def _prepend_prefix(path_prefix: str, path: Any) -> str:
    expanded = Path(str(path)).expanduser()
    return str(expanded) if expanded.is_absolute() else f"{path_prefix}{path}"
