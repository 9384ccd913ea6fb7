"""An encoder with a trained head."""

from pathlib import Path

import numpy as np
from scipy.special import softmax

from annotator.learning.folders import Weights
from annotator.learning.network import Network, Sentences, Vectors
from annotator.learning.prediction import Predictor
from annotator.learning.recipe import LABELS
from annotator.progress import Progress, unreported


class Model(Predictor):
    def __init__(
        self, weights: Weights, cache: Path, encoder: Path | None, progress: Progress = unreported
    ) -> None:
        self.threshold = weights.threshold
        self._network = Network(weights.recipe, weights.adapter, cache, encoder, progress)
        meanings = weights.labels.values() or LABELS
        self._columns = np.eye(len(LABELS), dtype=np.float32)[list(map(LABELS.index, meanings))]

    def probabilities(self, sentences: Sentences, progress: Progress = unreported) -> list[Vectors]:
        outputs = self._network.word_vectors(sentences, progress)
        return [softmax(rows, axis=1) @ self._columns for rows in outputs]
