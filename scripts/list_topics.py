"""List the labels of a data set with `topics: all`."""

from pusift.core.storage import read_table, write_file
from pusift.errors import ConfigurationError
from pusift.runner.job import Job
from pusift.split.examples import list_topics

_MAX_TOPICS = 2000


def main(job: Job[None]) -> None:
    topics = list_topics(read_table(job.get_input("rows"), ["labels"]))
    if not 1 <= len(topics) <= _MAX_TOPICS:
        raise ConfigurationError(
            f"`topics: all` requires 1 to {_MAX_TOPICS:,} labels that are not on every row, and "
            f"the data set '{job.wildcards['dataset']}' has {len(topics):,}. Check `label`, or "
            "list the topics.",
            setting="topics",
            value=len(topics),
        )
    write_file(job.outputs["topics"], topics)
