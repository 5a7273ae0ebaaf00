"""The study as an efficient scikit-learn script that does not import pusift.

It is the reference implementation for pusift's scores and the baseline for its speed.

    python plain_study.py corpus.csv members.csv stopwords.txt

corpus.csv has the columns id and text. members.csv has task, id, set (P, U or test) and positive.
`X` holds term counts and `V` their L2-normalized tf-idf vectors.
"""

import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

SIZES = [200, 400, 600, 1000, 2000, 3000, 5000, 10000]


def count_stems(texts, stop_words):
    from nltk.stem import PorterStemmer

    stem, tokenize = cache(PorterStemmer().stem), re.compile(r"[^\W\d_]{2,}").findall
    return CountVectorizer(
        analyzer=lambda text: [stem(w) for w in tokenize(text.lower()) if w not in stop_words],
        dtype=np.float64,
    ).fit_transform(texts)


def rank_features(X):
    """Return, by selector, the indices of the nonzero columns of `X` in descending score order."""
    row_count = X.shape[0]
    cf, df, n2 = (np.asarray(counts.sum(axis=0)).ravel() for counts in (X, X > 0, X > 1))
    n0, n1 = row_count - df, df - n2
    scores = {
        "cf": cf,
        "df": df,
        "cf_idf": cf * np.log2(row_count / np.maximum(df, 1)),
        "tf_df": n0 * n1 + 10 * (n0 * n2 + n1 * n2),
    }
    return {
        name: np.argsort(-score, kind="stable")[: (df > 0).sum()] for name, score in scores.items()
    }


def fit_naive_bayes(X, y, weights=None):
    return MultinomialNB(alpha=0.1).fit(X, y, sample_weight=weights)


def find_rocchio_negatives(V, is_positive, is_negative):
    p, n = (np.asarray(V[mask].mean(axis=0)) for mask in (is_positive, is_negative))
    similarities = V @ normalize(np.vstack([16 * p - 4 * n, 16 * n - 4 * p])).T
    return similarities[:, 0] <= similarities[:, 1]


def find_spy_negatives(X, is_labeled):
    spy_count = round(0.15 * is_labeled.sum())
    spies = np.random.default_rng(0).choice(np.flatnonzero(is_labeled), spy_count, replace=False)
    y = is_labeled.copy()
    y[spies] = False
    log_odds = np.diff(fit_naive_bayes(X, y).predict_joint_log_proba(X)).ravel()
    return log_odds < np.quantile(log_odds[spies], 0.15)


def find_reliable_negatives(X, V, is_labeled):
    """Return the mask of RN for each step 1 technique."""
    is_unlabeled = ~is_labeled
    cosines = V @ np.asarray(V[is_labeled].mean(axis=0)).ravel()
    is_potential_negative = is_unlabeled & (cosines < np.quantile(cosines[is_labeled], 0.05))
    is_present = X > 0
    p_rates, u_rates = (is_present[mask].mean(axis=0) for mask in (is_labeled, is_unlabeled))
    masks = {
        "spy": find_spy_negatives(X, is_labeled),
        "cosine_rocchio": find_rocchio_negatives(V, is_labeled, is_potential_negative),
        "1dnf": X @ np.asarray(p_rates > u_rates).ravel() == 0,
        "nb": ~fit_naive_bayes(X, is_labeled).predict(X),
        "rocchio": find_rocchio_negatives(V, is_labeled, is_unlabeled),
    }
    return {name: is_negative & is_unlabeled for name, is_negative in masks.items()}


def fit_em(X, is_labeled, is_negative):
    """Fit naive Bayes by EM, with the labels of P and RN fixed."""
    is_fixed, Q = is_labeled | is_negative, X[~is_labeled & ~is_negative]
    model = fit_naive_bayes(X[is_fixed], is_labeled[is_fixed])
    if not Q.shape[0]:
        return model
    # Each row of Q is in both classes, weighted by its posterior.
    stacked = sparse.vstack([X[is_fixed], Q, Q], format="csr")
    y = np.r_[is_labeled[is_fixed], np.ones(Q.shape[0], bool), np.zeros(Q.shape[0], bool)]
    previous_posterior = None
    for _ in range(49):
        posterior = model.predict_proba(Q)[:, 1]
        if previous_posterior is not None and np.abs(posterior - previous_posterior).max() < 0.001:
            break
        weights = np.r_[np.ones(is_fixed.sum()), posterior, 1 - posterior]
        model, previous_posterior = fit_naive_bayes(stacked, y, weights), posterior
    return model


def fit_iterative_svm(V, is_labeled, is_negative):
    """Return the I-SVM and SVM-IS models from one run, at pusift's default tolerance."""
    models, is_negative = [], is_negative.copy()
    while True:
        svm, is_training = (
            LinearSVC(loss="hinge", tol=0.1, random_state=0),
            is_labeled | is_negative,
        )
        models.append(svm.fit(V[is_training], is_labeled[is_training]))
        q_indices = np.flatnonzero(~is_training)
        rejected_indices = q_indices[~svm.predict(V[q_indices])] if len(q_indices) else q_indices
        if not len(rejected_indices):
            return svm, models[0] if np.mean(~svm.predict(V[is_labeled])) > 0.08 else svm
        is_negative[rejected_indices] = True


def score_cells(X, is_labeled, X_test, y_test, **cell_keys):
    """Return a row of `cell_keys`, learner and F1 for each of the fifteen combinations."""
    idf = sparse.diags(np.log(X.shape[0] / np.bincount(X.indices, minlength=X.shape[1])))
    V, V_test = normalize(X @ idf), normalize(X_test @ idf)
    rows = []
    for step_1, is_negative in find_reliable_negatives(X, V, is_labeled).items():
        if is_negative.any():
            isvm, svmis = fit_iterative_svm(V, is_labeled, is_negative)
            predictions = {
                "em": fit_em(X, is_labeled, is_negative).predict(X_test),
                "isvm": isvm.predict(V_test),
                "svmis": svmis.predict(V_test),
            }
            rows += [
                cell_keys | {"learner": f"{step_1}+{step_2}", "f1": f1_score(y_test, predicted)}
                for step_2, predicted in predictions.items()
            ]
    return rows


def iter_feature_sets(X, members, sizes):
    """Yield the keyword arguments of `score_cells`. `members.row` indexes the rows of `X`."""
    for task, rows in members.groupby("task"):
        train, test = rows[rows.set != "test"], rows[rows.set == "test"]
        X_train, X_test = X[train.row.to_numpy()].tocsc(), X[test.row.to_numpy()].tocsc()
        for selector, order in rank_features(X_train).items():
            for size in sizes:
                yield {
                    "X": X_train[:, order[:size]].tocsr(),
                    "is_labeled": (train.set == "P").to_numpy(),
                    "X_test": X_test[:, order[:size]].tocsr(),
                    "y_test": test.positive.to_numpy(),
                    "task": task,
                    "selector": selector,
                    "size": size,
                }


def load_inputs(corpus_path, members_path, stop_list_path):
    """Return the stem counts of the documents that belong to a task, and the table of members."""
    members = pd.read_csv(members_path)
    corpus = pd.read_csv(corpus_path, index_col="id", keep_default_na=False)
    members["row"], used_ids = pd.factorize(members.id)
    stop_words = set(Path(stop_list_path).read_text().split())
    return count_stems(corpus.text[used_ids], stop_words), members


def run_study(X, members, sizes=SIZES, cores=-1):
    """Return the score table of every task, selector, size and combination."""
    jobs = (delayed(score_cells)(**arguments) for arguments in iter_feature_sets(X, members, sizes))
    return pd.DataFrame(row for rows in Parallel(cores)(jobs) for row in rows)


def write_report(scores):
    from matplotlib.figure import Figure

    scores.to_csv("scores.csv", index=False)
    scores.pivot_table("f1", "learner", "selector").to_html("table.html")
    figure = Figure((12, 14))
    for axes, (learner, rows) in zip(
        figure.subplots(5, 3).flat, scores.groupby("learner"), strict=False
    ):
        axes.plot(rows.pivot_table("f1", "size", "selector"))
        axes.set_title(learner)
    figure.savefig("figures.png")


if __name__ == "__main__":
    write_report(run_study(*load_inputs(*sys.argv[1:])))
