"""The tasks of the quality benchmark.

Each corpus's topics with at least 200 documents are sorted alphabetically. The first, third and so
on are the tuning topics, on which every constant of `auto` was chosen. The rest are held out.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from pusift.core.matrix import Array
from pusift.core.storage import read_arrays, write_arrays
from pusift.ingest.documents import Document
from pusift.ingest.read import read_documents
from pusift.ingest.settings import Source
from pusift.text.counts import count_terms
from pusift.text.settings import TextSettings
from pusift.text.terms import Analyzer

P_SIZES = (50, 100, 200, 500)
_MIN_TOPIC_SIZE = 200
_RESIDUAL_LABEL = "other"


@dataclass(frozen=True)
class Task:
    corpus: str
    topic: str
    X_train: sparse.csr_array
    is_labeled: Array
    y_train: Array
    X_test: sparse.csr_array
    y_test: Array

    def drop_unlabeled_positives(self) -> "Task":
        mask = self.is_labeled | ~self.y_train
        training_data = self.X_train[mask], self.is_labeled[mask], self.y_train[mask]
        return Task(self.corpus, self.topic, *training_data, self.X_test, self.y_test)


def generate_tasks(
    data_directory: Path, cache_directory: Path, held_out: bool, seed: int
) -> Iterator[Task]:
    """Yield one task per held-out or tuning topic.

    The size of P cycles through `P_SIZES`, capped at half of the topic. The other documents are
    split evenly into U and the test set.
    """
    task_count = 0
    for corpus, source in _build_sources(data_directory).items():
        X, masks = _load_counts(source, cache_directory / f"{corpus}.npz")
        topics = {topic for topic, y in masks.items() if y.sum() >= _MIN_TOPIC_SIZE}
        for topic in sorted(topics - {_RESIDUAL_LABEL})[held_out::2]:
            y, requested_size = masks[topic], P_SIZES[(task_count + seed) % len(P_SIZES)]
            p_size = max(size for size in P_SIZES if size <= min(requested_size, y.sum() / 2))
            task_count += 1
            rng = np.random.default_rng([seed, task_count])
            p = rng.choice(np.flatnonzero(y), p_size, replace=False)
            u, test = np.array_split(rng.permutation(np.setdiff1d(np.arange(len(y)), p)), 2)
            train = np.concatenate([p, u])
            X_task = X[:, np.unique(X[train].indices)]
            is_labeled = np.arange(len(train)) < p_size
            yield Task(corpus, topic, X_task[train], is_labeled, y[train], X_task[test], y[test])


def _build_sources(data_directory: Path) -> dict[str, Source]:
    def find_archive(subdirectory: str) -> str:
        return str(next((data_directory / subdirectory).glob("*.tar.xz")))

    def build_dmoz_source(branch: str) -> Source:
        path = data_directory / f"dmoz/Dmoz-{branch}.csv"
        return Source(path=str(path), text="text", label="class")

    return {
        "20 Newsgroups": Source(path=find_archive("20newsgroups"), strip="headers"),
        "OHSUMED": Source(path=find_archive("ohsumed")),
        "WebKB": Source(path=find_archive("webkb"), label=2),
        "DMOZ Health": build_dmoz_source("Health"),
        "DMOZ Science": build_dmoz_source("Science"),
        "Reuters R52": Source(corpus="reuters-r52"),
    }


def _load_counts(source: Source, cache_path: Path) -> tuple[sparse.csr_array, dict[str, Array]]:
    """Return the term counts and a row mask per topic. Duplicates merge, with all their labels."""
    if not cache_path.exists():
        labels = defaultdict(set)
        for record in read_documents(source, labeled=True):
            if isinstance(record, Document):
                labels[record.text].update(record.labels)
        texts, settings = sorted(labels), TextSettings()
        analyzer = Analyzer(settings.stop_list(), settings.stemmer, settings.tokens)
        counts = count_terms([pa.array(texts)], analyzer)
        topics = sorted(set().union(*labels.values()))
        masks = np.array([[topic in labels[text] for text in texts] for topic in topics])
        cache_path.parent.mkdir(parents=True, exist_ok=True)
        write_arrays(cache_path, {"X": counts.matrix, "names": np.array(topics), "members": masks})
    arrays = read_arrays(cache_path)
    return arrays["X"], dict(zip(arrays["names"].tolist(), arrays["members"], strict=True))
