"""The default column names of each role, and the names of the train and test partitions."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pyarrow as pa

DEFAULT_NAMES = {
    "text": {
        "text": "text content contents body document message abstract description title article "
        "review comment sentence post tweet html full_text",
        # Only these names make `pusift find` treat a table as text: a title may be a feature.
        "find": "text body content document abstract html",
    },
    "id": {
        "text": "id doc_id document_id uid pmid > url > file_name > file > path > name",
        "table": "id",
        "series": "id series series_id unique_id name",
        "panel": "id transaction_id tx_id",
    },
    "label": {
        # In the other kinds, a column such as `category` is a feature.
        "text": "label labels class classes category categories topic topics target newsgroup tags",
        "table": "label labels class target",
        "series": "label class target",
        "panel": "label fraud is_fraud class",
    },
    "part": {"text": "part split partition subset", "table": "part > split > set"},
    "time": {
        "series": "time timestamp datetime date step t ds",
        "panel": "time timestamp datetime date when",
    },
    "entity": {"panel": "entity account account_id card card_id customer customer_id"},
    "value": {"panel": "value amount", "process": "value measurement"},
    "subgroup": {"process": "subgroup sample"},
    "baseline": {"process": "baseline"},
    "url": {"crawl": "url urls uri link links website site address domain"},
}
"""Column names by role and data set kind. Names before a `>` take precedence over those after."""

_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|index|idx|row[\W_]?(names?|number|no)?|unnamed: 0"
    r"|__index_level_\d+__)|.*[a-z](Id|ID)"
    r"|(?i:(account|case|client|customer|invoice|member|order|patient|record|serial|transaction"
    r"|user)[\W_]*(id|no|nr|number)\.?)"
)
_PARTITION = r"(?:(?P<test>test(?:ing)?)|(?P<train>train(?:ing)?|dev|val|valid|validation))"
_PARTITION_IN_NAME = rf"(?i)(?:^|[\W_]){_PARTITION}(?:$|[\W_\d]|set|data)"


def get_default_names(kind: str, role: str) -> list[str]:
    """Return the default column names of `role` in a data set of `kind`, by precedence."""
    return DEFAULT_NAMES[role][kind].replace(">", "").split()


def is_identifier_name(name: str) -> bool:
    """Return whether `name` is that of a key, such as customer_id, userId or "Order No"."""
    return _IDENTIFIER_NAME.fullmatch(name) is not None


def record_role_column(table: pa.Table, role: str, column: str) -> None:
    """Record that `column` was detected for `role`, unless it is named after `role`."""
    from pusift.files.columns import get_source_name, normalize_name
    from pusift.files.inferences import record_inference

    if normalize_name(column) != role:
        evidence = f"'{column}' is a default name for `{role}`"
        record_inference(get_source_name(table), role, f"{role} from '{column}'", evidence)


def find_role_column(
    table: pa.Table, kind: str, role: str, requested: str | int | None = None
) -> str | None:
    """Return the `requested` column, else the one with a default name of `role`, else None.

    Raises `ColumnError` if `requested` is missing or several columns match.
    """
    from pusift.files.columns import find_column  # planning imports this module, but not Arrow

    for names in DEFAULT_NAMES.get(role, {}).get(kind, "").split(">"):
        if column := find_column(table, requested, names.split(), setting=role, required=False):
            if requested is None and role in ("id", "label", "part"):
                record_role_column(table, role, column)
            return column
    return None


def require_role_column(
    table: pa.Table, kind: str, role: str, requested: str | int | None = None
) -> str:
    """Return the result of `find_role_column`, but raise `ColumnError` if there is no column."""
    from pusift.files.columns import find_column

    return find_role_column(table, kind, role, requested) or find_column(table, None, setting=role)


def parse_partition(name: str, strict: bool = False) -> str | None:
    """Return "train", "test" or None for a directory name, file name or column value.

    Validation data count as training data. The keyword may be part of `name`, as in
    20news-bydate-test, unless `strict` is set.
    """
    match = re.search(rf"(?i)^{_PARTITION}\Z" if strict else _PARTITION_IN_NAME, name)
    return match.lastgroup if match else None
