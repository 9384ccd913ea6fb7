"""Scores predictions against labelled sentences, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu

from annotator.learning.model import Prediction
from annotator.learning.recipe import MRW_LABELS
from annotator.learning.vuamc import Sentence


@dataclass(frozen=True)
class Score:
    precision: float
    recall: float
    f1: float
    support: int

    @classmethod
    def of(cls, right: int, proposed: int, wanted: int) -> "Score":
        """In per cent."""
        shares = ((right, proposed), (right, wanted), (2 * right, proposed + wanted))
        precision, recall, f1 = (round(100 * part / max(whole, 1), 1) for part, whole in shares)
        return cls(precision, recall, f1, wanted)


def score(
    sentences: Sequence[Sentence],
    predictions: Sequence[Prediction],
    labels: Sequence[str] = MRW_LABELS,
) -> Score:
    """How well the words that have one of these labels were found."""
    pairs = [
        (wanted in labels, proposed in labels)
        for sentence, prediction in zip(sentences, predictions, strict=True)
        if sentence.labels
        for wanted, proposed in zip(sentence.labels, prediction.labels, strict=True)
    ]
    right = pairs.count((True, True))
    return Score.of(right, right + pairs.count((False, True)), right + pairs.count((True, False)))


def best_threshold(sentences: Sequence[Sentence], predictions: Sequence[Prediction]) -> float:
    """The middle of the thresholds that are nearly best for F1: the peak itself is mostly noise."""
    wanted = np.array([label in MRW_LABELS for s in sentences for label in s.labels or []])
    thresholds = np.arange(5, 96) / 100
    proposed = np.concatenate([p.mrw for p in predictions]) >= thresholds[:, None]
    f1 = 2 * (proposed & wanted).sum(axis=1) / (proposed.sum(axis=1) + wanted.sum())
    return round(float(np.median(thresholds[f1 >= f1.max() - 0.005])), 2)


def auc(wanted: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> float | None:
    """How often an MRW gets a higher probability than another word, in per cent."""
    if wanted.all() or not wanted.any():
        return None
    wins = mannwhitneyu(probabilities[wanted], probabilities[~wanted]).statistic
    return round(float(100 * wins / wanted.sum() / (~wanted).sum()), 1)


def calibration_error(wanted: NDArray[np.bool_], probabilities: NDArray[np.float64]) -> float:
    """The mean gap between probability and outcome over ten equal bins, in percentage points."""
    bins = np.minimum(probabilities * 10, 9).astype(int)
    gaps = np.bincount(bins, probabilities - wanted)
    return round(float(100 * np.abs(gaps).sum() / len(wanted)), 1)
