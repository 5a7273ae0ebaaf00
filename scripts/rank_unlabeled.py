"""Write the results of `find`: the model, the ranked U, the skipped records and the summary."""

import pyarrow as pa
import pyarrow.compute as pc

from pusift.core.settings import Settings
from pusift.core.storage import open_table, read_arrays, read_table, write_file
from pusift.find.pipeline import FittedPipeline
from pusift.find.predictions import build_predictions, summarize_assessment
from pusift.find.serialization import load_object
from pusift.learn.sample import Sample
from pusift.runner.job import Job

_TOP_ROW_COUNT = 15
_BATCH_ROWS = 2000


class Parameters(Settings):
    path_prefix: str
    """What `find` prepended to the user's relative paths."""


def main(job: Job[Parameters]) -> None:
    featurizer, classifier, assessment = (
        load_object(job.get_input(name)) for name in ("featurizer", "classifier", "assessment")
    )
    pipeline = FittedPipeline(featurizer, classifier, assessment.warning)
    pipeline.save(job.outputs["model"])

    rows = _read_without_prefix(job, "rows", "id")
    skipped = _read_without_prefix(job, "skipped", "file", "id", "reason")
    sample = Sample(**read_arrays(job.get_input("train")))
    indices = read_arrays(job.get_input("indices"))["train"]
    batches = (
        b for file in job.inputs["records"] for b in open_table(file).iter_batches(_BATCH_ROWS)
    )
    texts = map(featurizer.format_stored_records, batches)
    table, statistics = build_predictions(pipeline, assessment, sample, indices, rows, texts)
    write_file(job.outputs["predictions"], table)
    write_file(job.outputs["skipped"], skipped)
    inferences = _read_without_prefix(job, "inferences", "file", "decision", "evidence")
    write_file(job.outputs["inferences"], inferences)
    write_file(
        job.outputs["summary"], summarize_assessment(pipeline, assessment, skipped) | statistics
    )

    top_rows = table[statistics["also_in_positives"] :][:_TOP_ROW_COUNT]
    columns = ["id", "probability", featurizer.feature_noun, "snippet"]
    write_file(job.outputs["top_rows"], top_rows.select(columns).to_pydict())


def _read_without_prefix(job: Job[Parameters], input_name: str, *columns: str) -> pa.Table:
    """Read a table, and restore the paths in `columns` to how the user typed them."""
    table = read_table(job.get_input(input_name))
    for name in columns:
        values = pc.replace_substring(table[name], job.parameters.path_prefix, "")
        table = table.set_column(table.column_names.index(name), name, values)
    return table
