from dataclasses import dataclass, field
from typing import Literal

LABELS = ("none", "indirect", "direct", "implicit", "flag")
MRW_LABELS = LABELS[1:4]
MRW_COLUMNS = [LABELS.index(label) for label in MRW_LABELS]
# In English. A project can have its own.
SIGNALS = (
    *("like", "as", "as if", "as though", "as it were", "so to speak", "so-called"),
    *("resemble", "resembles", "resembled", "resembling", "reminiscent", "akin", "analogous"),
    *("liken", "likens", "likened", "metaphorical", "metaphorically", "figuratively"),
    *("symbolically", "veritable"),
)


@dataclass(frozen=True)
class Recipe:
    """Everything that decides what training produces."""

    encoder: str = "FacebookAI/roberta-base"
    revision: str = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    layers: int = 12  # how many of the encoder's are kept, from the bottom
    frozen_layers: int = 0  # the lowest get no adapter, which spares their backward pass
    rank: int = 16
    alpha: int = 32
    rate: float = 5e-4
    epochs: int = 3
    batch_pieces: int = 512
    passage_words: int = 0  # neighbouring sentences are read together, up to this many words
    marked_weight: float = 2.0  # of every label but "none", in the loss
    seed: int = 0
    # Where training stops before its schedule ends. A run with a later one goes on from there.
    last_step: int | None = field(default=None, repr=False)
    # How many numbers share an 8-bit scale when the model runs. "block" is half as fast as
    # "tensor", and nearer to full precision. Training does not depend on it.
    quantisation: Literal["tensor", "block", "none"] = field(default="tensor", repr=False)


RECIPES = {
    "default": Recipe(),
    "accurate": Recipe(
        encoder="FacebookAI/roberta-large",
        revision="722cf37b1afa9454edce342e7895e588b6ff1d59",
        layers=24,
        frozen_layers=8,
        rate=2e-4,  # at twice this, it collapses to one answer for every word
        quantisation="block",
    ),
    # For a project's own labels: in English, and in any other language.
    "project": Recipe(passage_words=80),
    "multilingual": Recipe(
        encoder="FacebookAI/xlm-roberta-base",
        revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
        epochs=4,
        marked_weight=4.0,
    ),
    "senses": Recipe(
        encoder="sentence-transformers/all-MiniLM-L12-v2",
        revision="a50ef00143b4d5391434df20ae11632588ac25be",
        rank=32,
        rate=1e-3,
        epochs=2,
        batch_pieces=1024,
        last_step=1150,
    ),
}
