import pickle

import numpy as np
import pandas as pd
import pytest
from nltk.stem import PorterStemmer
from sklearn.feature_extraction.text import CountVectorizer

from pusift import TextVectorizer
from pusift.errors import InputError, InsufficientDataError

TRAIN = ["The patients were treated; treating patients helps.", "Orbits of 2 moons, a naïve view"]
TEST = ["A patient's orbit", "", "nothing known"]


def test_counts_match_count_vectorizer_on_nltk_stems():
    tokenizer = CountVectorizer(token_pattern=r"[^\W\d_]{2,}", stop_words=["the", "of"])
    tokenize = tokenizer.build_analyzer()
    reference = CountVectorizer(analyzer=lambda text: map(PorterStemmer().stem, tokenize(text)))
    vectorizer = TextVectorizer(stopwords=["the", "of"])
    both = vectorizer, reference
    np.testing.assert_array_equal(*(v.fit_transform(TRAIN).toarray() for v in both))
    np.testing.assert_array_equal(*(v.get_feature_names_out() for v in both))
    np.testing.assert_array_equal(*(v.transform(TEST).toarray() for v in both))
    unpickled = pickle.loads(pickle.dumps(vectorizer))
    np.testing.assert_array_equal(*(v.transform(TEST).toarray() for v in (unpickled, reference)))


def test_transform_accepts_missing_texts_and_empty_input():
    vectorizer = TextVectorizer().fit(iter(TRAIN))
    assert vectorizer.transform(pd.Series(["moons", None])).sum(axis=1).tolist() == [1, 0]
    assert vectorizer.transform([]).shape == (0, len(vectorizer.get_feature_names_out()))


@pytest.mark.parametrize("X", ["one string", [1, 2], pd.DataFrame({"a": TRAIN, "b": TEST[:2]})])
def test_fit_rejects_input_that_is_not_a_sequence_of_texts(X):
    with pytest.raises(InputError) as raised:
        TextVectorizer().fit(X)
    assert not isinstance(raised.value, InsufficientDataError)


def test_fit_rejects_an_empty_vocabulary():
    with pytest.raises(InsufficientDataError):
        TextVectorizer().fit(["the", "of"])


def test_fit_accepts_a_data_frame_with_one_column():
    assert TextVectorizer().fit(pd.DataFrame(TRAIN)).terms_ == TextVectorizer().fit(TRAIN).terms_


@pytest.mark.parametrize("setting", ["stopwords", "stemmer"])
def test_language_applies_to_both_stop_words_and_stemmer(setting):
    assert TextVectorizer(**{setting: "german"}).fit(["die Häuser"]).terms_ == ["haus"]


def test_tokens_select_whether_digits_are_kept():
    assert TextVectorizer().fit(["BRCA1 p53 2020"]).terms_ == ["brca1", "p53"]
    assert TextVectorizer(tokens="letters").fit(["BRCA1 p53 2020"]).terms_ == ["brca"]
