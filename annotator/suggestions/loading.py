from pathlib import Path

from django.conf import settings

from annotator.learning.model import Model, Weights
from annotator.learning.senses.ranker import SHIPPED, SenseRanker
from annotator.progress import Progress, terminal_progress


def graph_cache() -> Path:
    return settings.HOME / "models"


def load_model(weights: Weights, progress: Progress) -> Model:
    return Model(weights, graph_cache(), settings.ENCODER, progress)


def load_ranker(progress: Progress, folder: Path = SHIPPED) -> SenseRanker:
    return SenseRanker(graph_cache(), settings.ENCODER, progress, folder)


def model_in_terminal(weights: Weights) -> Model:
    with terminal_progress("Downloading the encoder") as progress:
        return load_model(weights, progress)


def ranker_in_terminal(folder: Path = SHIPPED) -> SenseRanker:
    with terminal_progress("Downloading the encoder") as progress:
        return load_ranker(progress, folder)
