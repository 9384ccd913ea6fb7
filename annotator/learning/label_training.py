"""Trains a model to label words, and calibrates it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import log_softmax

from annotator.errors import UserError
from annotator.learning.model import MRW_COLUMNS, Model, Weights
from annotator.learning.network import Sentences, Vectors
from annotator.learning.pieces import Window
from annotator.learning.recipe import LABELS, Recipe
from annotator.learning.scoring import best_threshold
from annotator.learning.training import Learner
from annotator.learning.vuamc import Sentence

IS_MARKED = np.array([label != "none" for label in LABELS], np.float32)

Load = Callable[[Weights], Model]


def certainties(sentences: Sequence[Sentence]) -> list[Vectors]:
    """The annotators' labels, as a row of probabilities for each word."""
    rows = np.eye(len(LABELS), dtype=np.float32)
    return [rows[[LABELS.index(label) for label in s.labels or []]] for s in sentences]


def fit_labels(learner: Learner, sentences: Sentences, targets: Sequence[Vectors]) -> None:
    weights = torch.from_numpy(1 + IS_MARKED * (learner.recipe.marked_weight - 1))

    def loss(batch: list[Window], outputs: Any) -> Any:
        wanted = np.concatenate([targets[window.sentence][window.words] for window in batch])
        weighted = torch.from_numpy(wanted) * weights
        return -(weighted * outputs.log_softmax(1)).sum() / weighted.sum()

    learner.fit(sentences, np.concatenate(targets).tobytes(), loss)


def finish(
    adapter: dict[str, Vectors], recipe: Recipe, held_out: Sequence[Sentence], out: Path, load: Load
) -> Weights:
    """Calibrates and saves the model, judging it as it will run: merged and quantised."""
    words = [sentence.words for sentence in held_out]
    weights = Weights(out, recipe, threshold=0.5)
    weights.save(adapter)
    logs = np.log(np.concatenate(load(weights).probabilities(words)).astype(np.float64) + 1e-30)
    wanted = np.concatenate(certainties(held_out))[:, MRW_COLUMNS].any(axis=1)

    if np.exp(logs[:, MRW_COLUMNS]).sum(axis=1).std() < 0.01:
        raise UserError("Training collapsed: every word gets the same answer. Try another --seed.")

    def surprise(change: Vectors) -> float:
        scaled = np.exp(log_softmax(change[0] * logs + change[1] * IS_MARKED, axis=1))
        mrw = scaled[:, MRW_COLUMNS].sum(axis=1)
        return float(-np.log(np.where(wanted, mrw, 1 - mrw).clip(1e-12)).mean())

    # Platt scaling. It also undoes the extra weight that the loss gave to marked words.
    scale, shift = minimize(surprise, [1.0, 0.0], method="Nelder-Mead").x
    calibrated = adapter | {
        "classifier.weight": scale * adapter["classifier.weight"],
        "classifier.bias": scale * adapter["classifier.bias"] + shift * IS_MARKED,
    }
    weights.save(calibrated)
    weights = replace(weights, threshold=best_threshold(held_out, load(weights).predict(words)))
    weights.save(calibrated)
    return weights
