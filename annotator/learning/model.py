"""A trained model: its folder of weights, and inference on ONNX Runtime."""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from filelock import FileLock
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from annotator.errors import UserError
from annotator.learning.pieces import PieceCutter, batches, padded
from annotator.learning.recipe import LABELS, MRW_LABELS, Recipe
from annotator.progress import Progress, unreported

SHIPPED = Path(__file__).with_name("weights")
BATCH_PIECES = 512
GRAPH_VERSION = b"1"  # raise it when graph.py changes, so that cached graphs are built again


@dataclass(frozen=True)
class Weights:
    """An adapter and head, which need their encoder to run."""

    folder: Path
    recipe: Recipe
    threshold: float

    @classmethod
    def find(cls, name: str) -> "Weights":
        """A shipped model by its name, or a folder that `mipvu train` wrote."""
        shipped = {folder.name: folder for folder in SHIPPED.iterdir()}
        folder = shipped.get(name, Path(name))
        if not (folder / "model.json").is_file():
            raise UserError(
                f"There is no model “{name}”. Name one of {', '.join(sorted(shipped))}, "
                "or a folder that `mipvu train` wrote."
            )
        settings = json.loads((folder / "model.json").read_text(encoding="utf-8"))
        return cls(folder, Recipe(**settings["recipe"]), settings["threshold"])

    def save(self, adapter: dict[str, NDArray[Any]]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        save_file(adapter, self.folder / "adapter.safetensors")
        settings = {"recipe": asdict(self.recipe), "threshold": self.threshold}
        (self.folder / "model.json").write_text(json.dumps(settings, indent=2) + "\n")


@dataclass(frozen=True)
class Prediction:
    """For each word of a sentence: the probability that it is an MRW, and the likeliest label."""

    mrw: list[float]
    labels: list[str]


class Model:
    def __init__(
        self, weights: Weights, cache: Path, encoder: Path | None, progress: Progress = unreported
    ) -> None:
        """The first use fetches the encoder and builds the graph. Later ones need no network."""
        self.threshold = weights.threshold
        built = _built(weights, cache, encoder, progress)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(_cores(), 8)
        # Idle threads would otherwise spin, and take the web server's processor.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(built / "model.onnx", options)
        self._cutter = PieceCutter(built)

    def predict(
        self, sentences: Sequence[Sequence[str]], progress: Progress = unreported
    ) -> list[Prediction]:
        odds = [np.empty((len(words), len(LABELS)), np.float32) for words in sentences]
        done, total = 0, sum(map(len, sentences))
        for batch in batches(self._cutter.windows(sentences), BATCH_PIECES):
            pieces, lengths = padded(batch, self._cutter.pad)
            (logits,) = self._session.run(None, {"pieces": pieces, "lengths": lengths})
            for window, row in zip(batch, np.exp(logits), strict=True):
                words = slice(window.first_word, window.first_word + len(window.word_starts))
                odds[window.sentence][words] = row[window.word_starts]
                done += len(window.word_starts)
            progress(done, total)
        return [self._prediction(rows / rows.sum(axis=1, keepdims=True)) for rows in odds]

    def _prediction(self, probabilities: NDArray[np.float32]) -> Prediction:
        kinds = probabilities[:, 1 : 1 + len(MRW_LABELS)]
        mrw = kinds.sum(axis=1, dtype=np.float64).clip(0, 1).round(4)
        otherwise = np.where(probabilities[:, -1] > probabilities[:, 0], len(LABELS) - 1, 0)
        best = np.where(mrw >= self.threshold, kinds.argmax(axis=1) + 1, otherwise)
        return Prediction(mrw.tolist(), [LABELS[number] for number in best])


def _cores() -> int:
    """ONNX Runtime would count the host's, even where a container may use only a few."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _built(weights: Weights, cache: Path, encoder: Path | None, progress: Progress) -> Path:
    adapter = weights.folder / "adapter.safetensors"
    folder = cache / hashlib.sha256(GRAPH_VERSION + adapter.read_bytes()).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "model.onnx").exists():
            from annotator.learning.encoder import fetch_encoder
            from annotator.learning.graph import build_graph

            source = fetch_encoder(weights.recipe, encoder, progress)
            scale = weights.recipe.alpha / weights.recipe.rank
            shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
            (folder / "model.part").write_bytes(build_graph(source, load_file(adapter), scale))
            (folder / "model.part").replace(folder / "model.onnx")
    return folder
