# The files that pass between stages.
from pusift.study.layout import DATASET
from pusift.study.layout import FOLD
from pusift.study.layout import FOLD_KEY
from pusift.study.layout import REPORT_PARTS

SHARD = f"{DATASET}/shards/{{shard}}"
DOCUMENTS = f"{SHARD}/documents.parquet"
ROWS = f"{DATASET}/rows.parquet"
SKIPPED = f"{DATASET}/skipped.parquet"
INFERENCES = f"{DATASET}/inferences.parquet"

MATRICES = {"train": f"{FOLD}/train.npz", "test": f"{FOLD}/test.npz"}
TRUTH = f"{FOLD}/truth.npz"
NAMES = f"{FOLD}/names.parquet"
MEMBERS = f"{FOLD}/members.parquet"
SUMMARY = f"{FOLD}/summary.json"
RANKING = f"{FOLD}/rankings/{{selector}}.parquet"
CELLS = f"{FOLD}/cells.parquet"

SCORES = {"scores": "results/scores.parquet", "tasks": "results/tasks.parquet"}
REPORT_PAGE = "results/report/index.html"
