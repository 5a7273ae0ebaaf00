"""Sharded and downloaded text sources in a study."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest
from generate import write_corpus
from sources import write_files
from studies import generate_documents, read_scores, run_study

from pusift.errors import CorruptFileError, FileAccessError
from pusift.ingest.download import download_file
from pusift.ingest.plan import plan_shards
from pusift.ingest.settings import Source, TextDataset


def format_counts(feature, rows, target=""):
    return "".join(f"{target} {feature}:{row + 1} {feature + 1}:2 9:1\n" for row in rows)


@pytest.fixture(scope="module")
def file_server(tmp_path_factory):
    """A directory, and the loopback URL that serves it."""
    directory = tmp_path_factory.mktemp("served")
    handler = partial(SimpleHTTPRequestHandler, directory=directory)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield directory, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def study_directory(tmp_path_factory, file_server):
    directory, (served_directory, url) = tmp_path_factory.mktemp("study"), file_server
    corpus = pd.DataFrame(generate_documents(count_per_topic=50), columns=["text", "label"])
    corpus[::-1].to_csv(directory / "corpus.csv", sep=";", encoding="utf-16")
    files = {f"pages/{label}/{i}": f"<html><p>{text}" for i, text, label in corpus.itertuples()}
    files |= {
        "pages/heart/blank": "",
        "demo.pos": format_counts(1, range(10)),
        "demo.unlabel": format_counts(1, range(10, 13)) + format_counts(5, range(20)),
        "demo.test": format_counts(1, range(13, 17), "+1") + format_counts(5, range(20, 26), "-1"),
    }
    write_files(directory, files)
    archive = shutil.make_archive(served_directory / "pages", "gztar", directory, "pages")
    sha256 = hashlib.sha256((served_directory / archive).read_bytes()).hexdigest()

    task = {"topics": ["heart"], "split": {"gamma": 0.4}}
    datasets = {
        "sharded": {"labeled": "pages", "shard_megabytes": 0.25, **task},
        "sliced": {"labeled": "corpus.csv", "shard_megabytes": 0.04, **task},
        "fetched": {"labeled": {"url": f"{url}/pages.tar.gz", "sha256": sha256}, **task},
        "lpu": {"lpu": "demo"},
    }
    grid = {"selectors": ["df"], "sizes": [30], "learners": ["spy+em"], "estimates": False}
    run_study(directory, {"datasets": datasets, **grid}, "--", "scores")
    return directory


@pytest.mark.slow
def test_scores_do_not_depend_on_format_order_or_sharding(study_directory):
    datasets = study_directory / "results/datasets"
    assert len(list(datasets.glob("sharded/shards/*"))) == 2
    assert len(list(datasets.glob("sliced/shards/*/counts-*"))) == 2
    scores = read_scores(study_directory).query("dataset != 'lpu'")[["precision", "recall", "f1"]]
    assert len(scores) == 3
    assert len(scores.drop_duplicates()) == 1
    assert scores["f1"].min() > 0
    skipped = pd.read_parquet(datasets / "sharded/skipped.parquet")
    assert skipped.to_numpy().tolist() == [["pages/heart/blank", "heart/blank", "empty"]]


@pytest.mark.slow
def test_lpu_files_define_all_four_roles(study_directory):
    rows = pd.read_parquet(study_directory / "results/datasets/lpu/rows.parquet")
    expected = {"positive": 10, "unlabeled": 23, "test_positive": 4, "test_negative": 6}
    assert dict(rows["role"].value_counts()) == expected
    assert read_scores(study_directory).query("dataset == 'lpu'")["f1"].item() == 1


def test_changing_one_file_changes_one_shard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_corpus(tmp_path / "corpus", 200, words=10)
    dataset = TextDataset(labeled="corpus", shard_megabytes=0.08)
    plans = [plan_shards(dataset)]
    assert len(plans[0]) == 8
    assert len(plan_shards(TextDataset(labeled="corpus"))) == 1

    file = min(tmp_path.glob("corpus/*/*/*"))
    for change in partial(file.write_text, "new"), file.with_name("added").touch, file.unlink:
        change()
        assert plan_shards(dataset, reuse=True) == plans[-1]
        plans.append(plan_shards(dataset))
        assert sum(shard != plans[-2].get(name) for name, shard in plans[-1].items()) == 1


def test_download_requires_matching_checksum_and_existing_url(file_server, tmp_path):
    directory, url = file_server
    (directory / "a.csv").write_text("text\nx\n")
    with pytest.raises(CorruptFileError) as caught:
        download_file(f"{url}/a.csv", "0" * 64, tmp_path / "file")
    assert caught.value.value == hashlib.sha256(b"text\nx\n").hexdigest()
    with pytest.raises(FileAccessError, match="404"):
        download_file(f"{url}/b.csv", "0" * 64, tmp_path / "file")
    with pytest.raises(ValueError, match="sha256"):
        Source(url=f"{url}/a.csv")
