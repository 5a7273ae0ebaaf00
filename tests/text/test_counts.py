import pickle

import numpy as np
import pytest
from generate import generate_documents
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import CountVectorizer

from pusift.text import counts
from pusift.text.counts import Counter, Counts, concatenate_counts, count_terms
from pusift.text.settings import TextSettings
from pusift.text.terms import Analyzer

STOP_LIST = TextSettings().stop_list()
ANALYZER = Analyzer(STOP_LIST, "porter")
TEXTS = next(generate_documents(120, words=60))["text"].to_pylist()


def to_dicts(result):
    rows = result.matrix.toarray().tolist()
    return [
        {term: count for term, count in zip(result.terms, row, strict=True) if count}
        for row in rows
    ]


def test_counts_match_scikit_learn_with_nltk_stems():
    stem = PorterStemmer().stem
    tokenize = CountVectorizer(token_pattern="[a-z]{2,}", stop_words=STOP_LIST).build_analyzer()
    reference = CountVectorizer(analyzer=lambda text: map(stem, tokenize(text)))
    expected = reference.fit_transform(TEXTS)
    actual = count_terms([TEXTS[:50], [], TEXTS[50:]], Analyzer(STOP_LIST, "porter", "letters"))
    assert actual.terms == list(reference.get_feature_names_out())
    assert (actual.matrix != expected).nnz == 0
    assert actual.matrix.has_canonical_format
    assert (actual.matrix.dtype, actual.matrix.indices.dtype) == (np.float32, np.int32)


def test_concatenated_saved_shards_equal_unsharded_counts(tmp_path, monkeypatch):
    expected = count_terms([TEXTS], ANALYZER)
    monkeypatch.setattr(counts, "_MAX_CACHED_TERMS", 10)
    shards = [[TEXTS[:10], TEXTS[10:30]], [], [TEXTS[30:]]]
    files = [tmp_path / str(i) for i in range(len(shards))]
    for shard, file in zip(shards, files, strict=True):
        count_terms(shard, ANALYZER).write_file(file)
    concatenate_counts(files).write_file(tmp_path / "counts")
    actual = Counts.from_file(tmp_path / "counts")
    assert actual.terms == expected.terms
    assert (actual.matrix != expected.matrix).nnz == 0


@pytest.mark.parametrize("tokens", ["alphanumeric", "letters"])
@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.text("abeYS -'9²\u2010\n\0éÉß\u0301\u00ad\u00a0ﬁΩя糖尿", max_size=30), max_size=4)
)
def test_counter_matches_analyzer_on_arbitrary_unicode(tokens, texts):
    analyzer = pickle.loads(pickle.dumps(Analyzer(STOP_LIST, "porter", tokens)))
    assert analyzer.tokens == tokens
    texts = [*texts, "IL-6 a-b-"]
    term_lists = map(analyzer.extract_terms, texts)
    expected = [{term: terms.count(term) for term in terms} for terms in term_lists]
    assert to_dicts(count_terms([texts], analyzer)) == expected


def test_fixed_vocabulary_determines_columns():
    counter = Counter(pickle.loads(pickle.dumps(ANALYZER)), ["run", "cat", "7"])
    matrix = counter.count(["Cats run, running dogs", ""]).matrix
    assert matrix.toarray().tolist() == [[2, 1, 0], [0, 0, 0]]
    assert counter.count(["7:2.5 9:1"], is_precounted=True).matrix.toarray().tolist() == [
        [0, 0, 2.5]
    ]


def test_precounted_input_sums_duplicates_and_stores_no_zeros():
    actual = Counter(ANALYZER).count(["10:1 2:3 4:0", "2:1 2:1"], is_precounted=True)
    assert to_dicts(actual) == [{"10": 1, "2": 3}, {"2": 2}]
    assert actual.matrix.nnz == 3
