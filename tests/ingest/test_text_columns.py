import pandas as pd
import pytest

from pusift.errors import ColumnError
from pusift.files.inferences import collect_inferences
from pusift.ingest.documents import Document
from pusift.ingest.featurizer import TextFeaturizer
from pusift.ingest.read import read_documents
from pusift.ingest.settings import Source, TextDataset

TITLES = ["Comet tails", "Lunar dust", "Solar wind"]
BODIES = ["Ice sublimates near the sun", "", "[No abstract available]"]


@pytest.fixture
def read(tmp_path):
    def read_columns(columns, extension="csv", **settings):
        frame, path = pd.DataFrame(columns), tmp_path / f"a.{extension}"
        (frame.to_csv if extension == "csv" else frame.to_excel)(path, index=False)
        return list(read_documents(Source(path=str(path), header=True, **settings)))

    return read_columns


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Title", "Abstract"),
        ("Title", "Abstract Note"),
        ("Article Title", "Abstract"),
        ("TI", "AB"),
        ("subject", "body"),
        ("Subject", "Description"),
        ("headline", "content"),
        ("title", "text"),
        ("review_title", "review_body"),
        ("Titel", "Zusammenfassung"),
    ],
)
def test_title_and_body_are_joined(read, title, body, extension):
    others = {"Source title": "Icarus", "References": [f"A b c d {i} " * 30 for i in range(3)]}
    with collect_inferences() as inferences:
        documents = read({body: BODIES, title: TITLES} | others, extension)
    assert [d.text for d in documents] == [f"{TITLES[0]}\n{BODIES[0]}", *TITLES[1:]]
    decisions = [i.decision for i in inferences if i.setting == "text"]
    assert decisions == [f"text from '{title}' and '{body}'"]


def test_text_setting_selects_and_orders_columns(read):
    columns = {"title": TITLES, "abstract": BODIES}
    assert read(columns, text=["abstract", "title"])[0].text == f"{BODIES[0]}\n{TITLES[0]}"
    assert [type(r) is Document for r in read(columns, text="abstract")] == [True, False, False]


def test_text_column_takes_precedence_over_its_parts(read):
    documents = read({"title": TITLES, "abstract": BODIES, "text": ["a", "b", "c"]})
    assert [d.text for d in documents] == ["a", "b", "c"]


@pytest.mark.parametrize("is_format_1", [True, False])
def test_model_reads_the_columns_of_its_format(tmp_path, is_format_1):
    (tmp_path / "a.csv").write_text("subject,body\nComet tails,Ice sublimates\n")
    settings = TextDataset(positive="p", unlabeled="u").get_featurizer_settings({})
    defaults = {"text": None, "strip": None} if is_format_1 else settings["source_defaults"]
    featurizer = TextFeaturizer({}, [], {}, defaults)
    (batch,) = featurizer.read_batches([{"path": str(tmp_path / "a.csv")}])
    assert batch.records[0].text == "Comet tails\n" * (not is_format_1) + "Ice sublimates"


def test_label_column_is_not_joined(read):
    assert read({"subject": TITLES, "body": BODIES}, label="subject")[0].text == BODIES[0]


def test_markup_is_removed_from_each_column(read):
    (document,) = read({"title": ["Comets"], "body": ["<html><body><p>Ice</p></body></html>"]})
    assert document.text.split() == ["Comets", "Ice"]


@pytest.mark.parametrize("name", ["id", "PMID", "customer_id", "url"])
def test_id_column_is_not_text(read, name):
    with pytest.raises(ColumnError) as raised:
        read({name: ["a-1", "a-2"]})
    assert raised.value.setting == "text"
    assert read({name: ["a-1", "a-2"]}, text=name)[0].text == "a-1"


def test_web_of_science_id_is_accession_number(read):
    (document,) = read({"TI": ["Comets"], "ID": ["ICE; DUST"], "AB": ["Ice"], "UT": ["WOS:01"]})
    assert document.id == "WOS:01"


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_ids_stay_as_typed(read, extension):
    ids = ["+4412", "007", "1.10", "1e5", "TRUE", "NA", "12345678901234567890"]
    assert [d.id for d in read({"id": ids, "text": "comet"}, extension)] == ids
