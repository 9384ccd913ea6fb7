"""What `mipvu train` does, from the corpora to a folder of weights."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from annotator.learning.corpora import fold
from annotator.learning.encoder import fetch_encoder
from annotator.learning.examples import Example
from annotator.learning.folders import Weights, save_halved
from annotator.learning.label_training import finish, fit_labels
from annotator.learning.model import Model
from annotator.learning.network import Network
from annotator.learning.recipe import LABELS, Recipe
from annotator.learning.senses import corpora, ranker
from annotator.learning.senses.basic import basic_features, fit_basic, fit_concreteness
from annotator.learning.senses.contextual_training import train_contextual
from annotator.learning.senses.glosses import Glosses
from annotator.learning.training import Learner
from annotator.progress import terminal_progress

SEMCOR_FOLDS = 30  # the first is held out
PEAKS_STRIDE = 40


@dataclass(frozen=True)
class Places:
    data: Path
    nltk_data: Path
    encoder: Path | None
    cache: Path
    checkpoints: Path
    out: Path

    def load(self, weights: Weights) -> Model:
        return Model(weights, self.cache, self.encoder)


def train_labels(
    recipe: Recipe, language: str, training: list[Example], held_out: list[Example], places: Places
) -> None:
    _train(recipe, language, [training] * recipe.epochs, held_out, places)


def _train(
    recipe: Recipe,
    language: str,
    epochs: list[list[Example]],
    held_out: list[Example],
    places: Places,
) -> None:
    learner = _learner(recipe, len(LABELS), places)
    fit_labels(learner, epochs)
    peaks = learner.peaks([example.words for example in epochs[-1][::PEAKS_STRIDE]])
    weights = Weights(folder=places.out, language=language, recipe=recipe)
    finish(learner.adapter() | peaks, weights, held_out, places.load)


def train_senses(recipe: Recipe, places: Places) -> None:
    tagged = [t for t in corpora.read_semcor(places.nltk_data) if fold(t.document, SEMCOR_FOLDS)]
    pairs = [pair for pair in corpora.read_chainnet(places.data, "train") if pair.is_metaphor]
    glosses = Glosses(Network(recipe, None, places.cache, places.encoder))

    concreteness = fit_concreteness(corpora.read_concreteness(places.data), glosses)
    features = basic_features([pair.entry for pair in pairs], glosses, concreteness)
    differences = [f[p.source] - f[p.extension] for p, f in zip(pairs, features, strict=True)]
    heads = {"concreteness": concreteness, "basic": fit_basic(np.stack(differences))}

    learner = _learner(recipe, len(concreteness), places)
    heads |= train_contextual(tagged, glosses, learner)
    save_halved(learner.adapter(), places.out / ranker.ADAPTER)
    save_halved(heads, places.out / ranker.HEADS)


def _learner(recipe: Recipe, outputs: int, places: Places) -> Learner:
    with terminal_progress("Downloading the encoder") as progress:
        encoder = fetch_encoder(recipe, places.encoder, progress)
    return Learner(recipe, encoder, outputs, places.checkpoints)
