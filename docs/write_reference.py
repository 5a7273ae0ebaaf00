"""Print config/README.md from the study schema. `make reference` saves it."""

import json
from collections.abc import Iterator

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from pusift.split.settings import ROLES, PuDataset
from pusift.study.kinds import KINDS
from pusift.study.load import iter_models
from pusift.study.schema import METHODS, Study

HEADER = """\
# The study file

`pusift run --configfile study.yaml` reads the study file and validates it before any job starts. An
omitted key has its default value. Paths are relative to the working directory. A key that takes a
list also accepts a single value. [config.yaml](config.yaml) is the default study, and
[studies/](studies) has more examples. The [glossary](../docs/glossary.md) defines the terms.

```yaml
datasets:
  mine: {positive: pages/diabetes/, unlabeled: crawl.csv}
  news: {labeled: news.csv, topics: [sci.med], split: {gamma: 0.3}}
selectors: [df, chi2]
sizes: [1000, all]
learners: [Roc-EM, spy+svmis]
settings:
  em: {keep: selected}
```

`--config seeds=[0,1]` overrides a top-level key for one run.
`make reference` generates this page.
"""


def format_tables(model: type[BaseModel], visited: set[type]) -> Iterator[str]:
    """Yield the table of `model`'s keys, then one for each nested model not yet in `visited`."""
    fields = {key: field for key, field in model.model_fields.items() if key != "kind"}
    yield "| Key | Default | Meaning |\n| --- | --- | --- |"
    for key, field in fields.items():
        description = field.description or PuDataset.model_fields.get(key, field).description
        yield format_row(key, field, description)
    for key, field in fields.items():
        for nested_model in iter_models(field.annotation):
            if nested_model not in visited:
                visited.add(nested_model)
                parent = "a source (`positive`, `unlabeled`, …)" if key in ROLES else f"`{key}`"
                yield f"\n### Keys within {parent}\n"
                yield from format_tables(nested_model, visited)


def format_row(key: str, field: FieldInfo, description: str | None) -> str:
    return f"| `{key}` | {format_default(field)} | {(description or '').replace('|', '&#124;')} |"


def format_default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or field.default in (None, {}, []):
        return ""
    text = json.dumps(field.default).replace('"', "")
    return f"`{text}`" if len(text) < 50 else "as in config.yaml"


def generate_reference() -> Iterator[str]:
    visited: set[type] = {kind.settings for kind in KINDS.values()}
    yield HEADER
    yield "## Top level\n"
    yield from format_tables(Study, visited)
    for name, kind in KINDS.items():
        yield f"\n## A data set of `kind: {name}`\n"
        yield from format_tables(kind.settings, visited)
    yield "\n## Methods, under `settings`\n"
    yield "| Method | Key | Default | Meaning |\n| --- | --- | --- | --- |"
    for name, method in METHODS.items():
        for key, field in method.settings.model_fields.items():
            yield f"| `{name}` {format_row(key, field, field.description)}"


if __name__ == "__main__":
    print(*generate_reference(), sep="\n")
