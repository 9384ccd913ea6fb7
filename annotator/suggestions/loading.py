from django.conf import settings

from annotator.learning.model import Model, Weights
from annotator.progress import Progress, terminal_progress


def load_model(weights: Weights, progress: Progress) -> Model:
    return Model(weights, settings.HOME / "models", settings.ENCODER, progress)


def model_in_terminal(weights: Weights) -> Model:
    with terminal_progress("Downloading the encoder") as progress:
        return load_model(weights, progress)
