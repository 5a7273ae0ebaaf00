"""`pusift predict`: stream files through a saved model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pusift.core.atomic import replace_atomically
from pusift.core.spreadsheet import write_csv
from pusift.errors import ConfigurationError, OutputConflictError
from pusift.find.pipeline import FittedPipeline, load_model
from pusift.find.sources import check_paths_disjoint, parse_source
from pusift.ingest.featurizer import TextFeaturizer
from pusift.ingest.settings import Source
from pusift.tables.settings import TableFile

T = TypeVar("T")

_DEVICE_DIRECTORIES = Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd")
"""A path such as /dev/stdout may resolve to a file that the shell is appending to."""


@dataclass
class PredictionCounts:
    warning: str
    row_count: int = 0
    positive_count: int = 0
    notes: Counter[str] = field(default_factory=Counter)


def predict_files(
    model: Path,
    paths: Sequence[str],
    output: Path,
    *,
    explain: bool = False,
    text_column: str | Sequence[str] | None = None,
    id_column: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> PredictionCounts:
    """Write predictions for the records in `paths`. A regular `output` is replaced atomically."""
    pipeline = load_model(model)
    is_text = isinstance(pipeline.featurizer, TextFeaturizer)
    if decimal and is_text:
        raise ConfigurationError("--decimal is only valid for a table model.", setting="decimal")
    options = {"text": text_column, "id": id_column, "decimal": decimal, "encoding": encoding}
    defaults = {key: value for key, value in options.items() if value}
    sources = [_validate_source(defaults | parse_source(path), is_text) for path in paths]
    for path in model, *(source["path"] for source in sources):
        check_paths_disjoint(str(path), [output])
    if output.is_dir():
        raise OutputConflictError(
            f"--output must be a file, but {output} is a directory.", path=output
        )
    counts = PredictionCounts(pipeline.warning)
    header = ["id", *pipeline.get_columns(explain)]
    rows = _predict_rows(pipeline, sources, explain, counts)
    if output.parent in _DEVICE_DIRECTORIES or (output.exists() and not output.is_file()):
        write_csv(output, header, rows, mode="a")
    else:
        with replace_atomically(output.resolve()) as temporary:
            write_csv(temporary, header, rows)
    return counts


def _validate_source(source: dict[str, Any], is_text: bool) -> dict[str, Any]:
    if source.keys() != {"path"}:
        from pusift.study.load import validate_settings

        keys = {k: v for k, v in source.items() if is_text or k not in ("text", "id", "decimal")}
        validate_settings(Source if is_text else TableFile, keys, str(source))
    if "path" not in source:
        message = "`predict` reads only local files. Crawl first, and pass the WARC files."
        raise ConfigurationError(message, setting="path")
    return source


def _predict_rows(
    pipeline: FittedPipeline, sources: list[dict[str, Any]], explain: bool, counts: PredictionCounts
) -> Iterator[Sequence[Any]]:
    batches = _prefetch_items(pipeline.featurizer.read_batches(sources))
    transformed = _prefetch_items((b, pipeline.featurizer.transform(b.records)) for b in batches)
    for (ids, records, skip_reasons), X in transformed:
        columns = pipeline.score_records(records, X, explain, skip_reasons)
        counts.row_count += len(ids)
        counts.positive_count += sum(columns["positive"])
        counts.notes.update(filter(None, columns["note"]))
        yield from zip(ids, *columns.values(), strict=True)


def _prefetch_items(items: Iterator[T]) -> Iterator[T]:
    """Produce the next item in a thread while the caller consumes the current one."""
    with ThreadPoolExecutor(1) as executor:
        future = executor.submit(next, items, None)
        while (item := future.result()) is not None:
            future = executor.submit(next, items, None)
            yield item
