from dataclasses import dataclass

LABELS = ("none", "indirect", "direct", "implicit", "flag")
MRW_LABELS = LABELS[1:4]


@dataclass(frozen=True)
class Recipe:
    """Everything that decides what training produces."""

    encoder: str = "FacebookAI/roberta-base"
    revision: str = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    rank: int = 16
    alpha: int = 32
    rate: float = 5e-4
    epochs: int = 3
    batch_pieces: int = 512
    marked_weight: float = 2.0  # of every label but "none", in the loss
    seed: int = 0
