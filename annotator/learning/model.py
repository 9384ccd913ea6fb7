"""A trained model: its folder of weights, and the labels that it suggests."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError
from safetensors.numpy import save_file
from scipy.special import softmax

from annotator.errors import UserError
from annotator.learning.flags import SIGNALS, Signals
from annotator.learning.network import Network, Sentences, Vectors
from annotator.learning.recipe import LABELS, MRW_LABELS, Recipe
from annotator.progress import Progress, unreported

SHIPPED = Path(__file__).with_name("weights")
MRW_COLUMNS = [LABELS.index(label) for label in MRW_LABELS]


class _Settings(BaseModel):
    recipe: Recipe
    threshold: float = Field(ge=0, le=1)


@dataclass(frozen=True)
class Weights:
    """An adapter and head, which need their encoder to run."""

    folder: Path
    recipe: Recipe
    threshold: float

    @property
    def adapter(self) -> Path:
        return self.folder / "adapter.safetensors"

    @classmethod
    def find(cls, name: str) -> "Weights":
        """A shipped model by its name, or a folder that `mipvu train` wrote."""
        shipped = {path.parent.name: path.parent for path in SHIPPED.glob("*/model.json")}
        file = shipped.get(name, Path(name)) / "model.json"
        if not file.is_file():
            raise UserError(
                f"There is no model “{name}”. Name one of {', '.join(sorted(shipped))}, "
                "or a folder that `mipvu train` wrote."
            )
        try:
            settings = _Settings.model_validate_json(file.read_bytes())
        except ValidationError as error:
            fault = error.errors()[0]
            cause = " ".join(map(str, (*fault["loc"], fault["msg"])))
            raise UserError(f"{file} is not as `mipvu train` writes it: {cause}.") from error
        return cls(file.parent, settings.recipe, settings.threshold)

    def save(self, adapter: dict[str, NDArray[Any]]) -> None:
        save_halved(adapter, self.adapter)
        settings = _Settings(recipe=self.recipe, threshold=self.threshold)
        (self.folder / "model.json").write_text(settings.model_dump_json(indent=2) + "\n")


@dataclass(frozen=True)
class Prediction:
    """For each word of a sentence: the probability that it is an MRW, and the likeliest label."""

    mrw: list[float]
    labels: list[str]


class Model:
    def __init__(
        self, weights: Weights, cache: Path, encoder: Path | None, progress: Progress = unreported
    ) -> None:
        self.threshold = weights.threshold
        self._network = Network(weights.recipe, weights.adapter, cache, encoder, progress)

    def probabilities(self, sentences: Sentences, progress: Progress = unreported) -> list[Vectors]:
        """For each sentence, a row for each word and a column for each of `LABELS`."""
        return [softmax(rows, axis=1) for rows in self._network.word_vectors(sentences, progress)]

    def predict(
        self,
        sentences: Sentences,
        progress: Progress = unreported,
        signals: Sequence[str] = SIGNALS,
    ) -> list[Prediction]:
        """`signals` are the words and phrases that need less evidence to be called flags."""
        listed = Signals(signals)
        return [
            decide(rows, self.threshold, listed.flags(words, rows))
            for words, rows in zip(sentences, self.probabilities(sentences, progress), strict=True)
        ]


def decide(probabilities: Vectors, threshold: float, flags: set[int]) -> Prediction:
    kinds = probabilities[:, MRW_COLUMNS]
    mrw = kinds.sum(axis=1, dtype=np.float64).clip(0, 1).round(4).tolist()
    labels = [
        MRW_LABELS[kind] if probability >= threshold else "flag" if index in flags else "none"
        for index, (probability, kind) in enumerate(zip(mrw, kinds.argmax(axis=1), strict=True))
    ]
    return Prediction(mrw, labels)


def save_halved(arrays: dict[str, NDArray[Any]], path: Path) -> None:
    """As 16-bit numbers, which is finer than the model runs at."""
    path.parent.mkdir(parents=True, exist_ok=True)
    save_file({name: np.ascontiguousarray(a, np.float16) for name, a in arrays.items()}, path)
