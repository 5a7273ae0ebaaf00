"""Write the fixtures in format-1/ from generated data. Run this under commit e986c67 only.

    /path/to/e986c67/.venv/bin/python tests/compatibility/generate_format_1.py

The fixtures record what that release wrote, so never regenerate them with later code. A new format
gets its own directory and generator. The models `text-auto` and `table-auto` predate this script,
which only records their predictions.
"""

import json
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

import pusift

FIXTURE_DIRECTORY = Path(__file__).parent / "format-1"
TOPIC_WORDS = [
    "heart artery pulse valve blood surgeon",
    "orbit rocket launch moon fuel satellite",
    "pawn rook queen board checkmate gambit",
]
SHARED_WORDS = "news today report study people time week reading running notes"
RESPONSES = {
    "/robots.txt": (200, {"Content-Type": "text/plain"}, b"User-agent: *\nDisallow: /private"),
    "/html": (200, {"Content-Type": "text/html"}, b"<title>Heart</title><p>A new valve</p>"),
    "/latin": (200, {"Content-Type": "text/plain; charset=latin-1"}, b"Caf\xe9 on the moon"),
    "/redirect": (301, {"Location": "/target"}, b""),
    "/target": (200, {"Content-Type": "text/html"}, b"<p>The queen takes a pawn</p>"),
    "/image": (200, {"Content-Type": "image/png"}, b"\x89PNG"),
    "/missing": (404, {}, b""),
}
LISTED_PATHS = ["/html", "/latin", "/redirect", "/image", "/missing", "/private"]


class RequestHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        status, headers, body = RESPONSES[self.path]
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(body))}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)


def generate_texts(topic_indices, rng):
    return [
        " ".join([*rng.choice(TOPIC_WORDS[index].split(), 4), *rng.choice(SHARED_WORDS.split(), 9)])
        for index in topic_indices
    ]


def generate_table(is_positive, rng):
    heat = rng.normal(2.5 * is_positive).round(2)
    heat[::11] = np.nan
    is_north = rng.random(len(heat)) < 0.2 + 0.6 * is_positive
    load = rng.normal(5 - is_positive, 1 + is_positive).round(2)
    return pd.DataFrame({"heat": heat, "load": load, "site": np.where(is_north, "north", "south")})


def write_json(path, content):
    path.write_text(json.dumps(content, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def record_predictions(model_directory, data):
    predictions = pusift.load_model(model_directory).predict(data, explain=True)
    write_json(model_directory / "expected.json", {"data": data, **predictions.to_dict("list")})


def write_models(scratch_directory):
    rng = np.random.default_rng(0)
    texts = generate_texts([0] * 40, rng), generate_texts(np.arange(150) % 3, rng)
    tables = generate_table(np.ones(40), rng), generate_table(np.arange(150) % 3 == 0, rng)
    new_texts = [*generate_texts(range(3), rng), "The surgeons read about a rocket.", "Zebra"]
    new_rows = {
        "heat": [3, -1, None, 1.2],
        "load": [2.5, 5, 4, None],
        "site": ["north", "south", "North", "west"],
    }
    for name, learner, training_data, new_data in [
        ("text-svm", "rocchio+svmis", texts, new_texts),
        ("text-naive-bayes", "spy+em", texts, new_texts),
        ("table-svm", "biased_svm", tables, new_rows),
        ("table-naive-bayes", "rocchio+em", tables, new_rows),
    ]:
        output_directory = scratch_directory / name
        pusift.find_positives(*training_data, output=output_directory, learner=learner, cores=1)
        model_directory = FIXTURE_DIRECTORY / "models" / name
        shutil.copytree(output_directory / "model", model_directory)
        record_predictions(model_directory, new_data)
    for name in "text-auto", "table-auto":
        model_directory = FIXTURE_DIRECTORY / "models" / name
        expected = json.loads((model_directory / "expected.json").read_bytes())
        record_predictions(model_directory, expected["data"])


def run_target(directory, target, study):
    (directory / "study.yaml").write_text(yaml.safe_dump(study))
    options = ["--configfile", "study.yaml", "--cores", "1", "--quiet", "all"]
    command = [sys.executable, "-m", "pusift", "run", target, *options]
    subprocess.run(command, cwd=directory, check=True)


def write_crawl(scratch_directory):
    with ThreadingHTTPServer(("127.0.0.1", 0), RequestHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        urls = [f"http://127.0.0.1:{server.server_port}{path}\n" for path in LISTED_PATHS]
        (scratch_directory / "urls.txt").write_text("".join(urls))
        dataset = {role: {"urls": "urls.txt"} for role in ("positive", "unlabeled")}
        study = {"datasets": {"pages": dataset}, "crawl": {"allow_private": True, "delay": 0}}
        run_target(scratch_directory, "crawl", study)
        server.shutdown()
    crawl_directory = FIXTURE_DIRECTORY / "crawl"
    shutil.copytree(
        scratch_directory / "crawls",
        crawl_directory / "crawls",
        ignore=shutil.ignore_patterns(".lock"),
    )
    shutil.copy(scratch_directory / "urls.txt", crawl_directory)
    (manifest_path,) = scratch_directory.glob("results/crawls/*.parquet")
    shutil.copy(manifest_path, crawl_directory / "manifest.parquet")


def write_scores(scratch_directory):
    """Store the score table of one task with a test set and one without."""
    rng, topic_indices = np.random.default_rng(1), np.arange(240) % 3
    corpus = pd.DataFrame({"text": generate_texts(topic_indices, rng), "label": topic_indices})
    corpus.to_csv(scratch_directory / "corpus.csv", index=False)
    positives = pd.DataFrame({"text": generate_texts([0] * 40, rng)})
    positives.to_csv(scratch_directory / "positive.csv", index=False)
    study = {
        "datasets": {
            "tested": {"labeled": "corpus.csv", "topics": [0], "split": {"gamma": 0.5}},
            "untested": {"positive": "positive.csv", "unlabeled": "corpus.csv"},
        },
        "selectors": ["df"],
        "sizes": [15, 1000, "all"],
        "learners": ["rocchio+svmis", "1dnf+em", "bagging"],
    }
    run_target(scratch_directory, "scores", study)
    for name in "scores.parquet", "scores.csv":
        shutil.copy(scratch_directory / "results" / name, FIXTURE_DIRECTORY)


if __name__ == "__main__":
    for write_fixture in write_models, write_crawl, write_scores:
        with TemporaryDirectory() as directory_name:
            write_fixture(Path(directory_name))
