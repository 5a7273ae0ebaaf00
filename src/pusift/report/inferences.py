"""The section that lists what the readers inferred from the input files."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pyarrow as pa

from pusift.report.blocks import Section, Table

_MAX_PAGE_ROWS = 50


def build_inference_sections(tables: Mapping[str, pa.Table]) -> Iterator[Section]:
    """Yield a section unless the inferences.parquet `tables`, by data set name, are all empty.

    Files with the same decision share a row, which shows the evidence of the first.
    """
    groups = defaultdict(list)
    for name, table in tables.items():
        for file, setting, decision, evidence in zip(*table.to_pydict().values(), strict=True):
            groups[name, decision, setting].append((file, evidence))
    rows = [
        [name, files[0][0], len(dict(files)) - 1, decision, files[0][1], setting]
        for (name, decision, setting), files in groups.items()
    ]
    if rows:
        caption = (
            "What was inferred from the files. If a decision is wrong, set the key in its row."
        )
        header = ["Data set", "File", "Other files", "Decision", "Evidence", "Setting"]
        table = Table("inferences", caption, header, rows, _MAX_PAGE_ROWS)
        yield Section("How the input was read", [table])
