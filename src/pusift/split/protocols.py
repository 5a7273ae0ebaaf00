"""Protocols that divide shuffled positives and negatives into P, U and a test set."""

from typing import NamedTuple

import numpy as np

from pusift.core.matrix import Array


class IndicesByClass(NamedTuple):
    """Example indices in random order."""

    positives: Array
    negatives: Array


class SplitIndices(NamedTuple):
    p: Array
    u: Array
    test: Array
    scale: float = 1.0
    """The smallest fraction of a requested size that the corpus could supply."""


def split_by_label_frequency(
    train: IndicesByClass, test: IndicesByClass | None, gamma: float, test_share: float
) -> SplitIndices:
    """Label a fraction `gamma` of the training positives; the rest is U (Liu et al. 2003)."""
    if test is None:
        test, train = _take_rows(train, *(max(round(test_share * len(rows)), 1) for rows in train))
    p, u = _take_rows(train, max(round(gamma * len(train.positives)), 1), 0)
    return SplitIndices(np.concatenate(p), np.concatenate(u), np.concatenate(test))


def split_by_sizes(
    train: IndicesByClass,
    test: IndicesByClass | None,
    positive: int,
    unlabeled: int,
    test_positive: int,
    test_negative: int,
    hidden: float | None,
) -> SplitIndices:
    """Take sets of fixed sizes, scaled down in proportion where a class is too small."""
    prior = len(train.positives) / sum(map(len, train)) if hidden is None else hidden
    sizes = np.array(
        [
            [positive, 0],
            [prior * unlabeled, (1 - prior) * unlabeled],
            [test_positive, test_negative],
        ]
    )
    scale = _compute_scale(train, sizes if test is None else sizes[:2])
    test_scale = scale if test is None else _compute_scale(test, sizes[2:])
    # Rounding to the nearest integer could request one row more than a class has.
    scaled = sizes * np.array([[scale], [scale], [test_scale]])
    p_size, u_size, test_size = np.floor(scaled + 1e-9).astype(int)
    if scale == 1:
        u_size[1] = unlabeled - u_size[0]
    if test is None:
        test, train = _take_rows(train, *test_size)
    else:
        test, _ = _take_rows(test, *test_size)
    p, train = _take_rows(train, *p_size)
    u, _ = _take_rows(train, *u_size)
    scale = min(scale, test_scale)
    return SplitIndices(np.concatenate(p), np.concatenate(u), np.concatenate(test), scale)


def _compute_scale(available: IndicesByClass, sizes: Array) -> float:
    """Return the fraction of `sizes` (sets × classes) that `available` can supply, at most 1."""
    demands = zip(available, sizes.sum(axis=0), strict=True)
    return min([1.0, *(len(rows) / float(demand) for rows, demand in demands if demand)])


def _take_rows(indices: IndicesByClass, *counts: int) -> tuple[IndicesByClass, IndicesByClass]:
    """Return the first `counts` positives and negatives, and the remainder."""
    positives, negatives = (np.split(x, [count]) for x, count in zip(indices, counts, strict=True))
    return IndicesByClass(positives[0], negatives[0]), IndicesByClass(positives[1], negatives[1])
