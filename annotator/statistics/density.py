"""Metaphor density: MRWs as a share of the lexical units that were judged."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import chdtrc

from annotator.procedure import codes
from annotator.procedure.schema import Schema
from annotator.statistics.bootstrap import interval, resampled_sums
from annotator.statistics.disputes import Comparison, Standing
from annotator.statistics.words import Bools, Ints

SMALLEST_EXPECTED = 5


@dataclass
class Tally:
    """The units of a density's denominator: never an unseen or a discarded one."""

    tokens: Ints  # each one's first
    codes: Ints

    @classmethod
    def of(cls, comparison: Comparison, standing: Standing) -> Self:
        words, kept = comparison.words, standing.codes != codes.DISCARDED
        # A skipped word is a non-MRW, but only in a sentence that someone has worked on.
        is_read = np.isin(words.sentence, words.sentence[standing.first_token])
        is_free = words.is_word & words.opens_unit & ~comparison.covered(standing)
        skipped = np.flatnonzero(words.is_skipped & is_read & is_free)
        tokens = np.concatenate([standing.first_token[kept], skipped])
        return cls(
            tokens, np.concatenate([standing.codes[kept], np.full(len(skipped), codes.NONE)])
        )


class Share(Schema):
    count: int
    units: int
    value: float | None
    ci: tuple[float, float] | None


class Association(Schema):
    """Pearson's χ², without continuity correction, on groups by MRW or not."""

    chi_square: float
    df: int
    p: float
    cramers_v: float
    residuals: list[float]  # adjusted and standardised, of each group's MRW count
    has_small_cells: bool


def shares(hits: Bools, sentences: Ints, resamples: int, seed: int) -> list[Share]:
    """One for each column of `hits`, which has a row for each unit."""
    counts, units = hits.sum(axis=0).tolist(), len(hits)
    drawn, sentence = np.unique(sentences, return_inverse=True)
    intervals: list[tuple[float, float] | None] = [None] * len(counts)
    if len(drawn) > 1 and resamples:
        table = np.column_stack([np.bincount(sentence, c) for c in (np.ones(units), *hits.T)])
        sums = np.concatenate(list(resampled_sums(sparse.csr_array(table), resamples, seed)))
        intervals = [interval(column / sums[:, 0]) for column in sums[:, 1:].T]
    return [
        Share(count=count, units=units, value=count / units if units else None, ci=ci)
        for count, ci in zip(counts, intervals, strict=True)
    ]


def association(mrws: list[int], units: list[int]) -> Association | None:
    """None where there is nothing to compare: one group, no MRWs, or nothing else."""
    sizes, total = np.array(units), sum(units)
    if len(units) < 2 or sum(mrws) in (0, total):
        return None
    rate = sum(mrws) / total
    excess, variance = np.array(mrws) - sizes * rate, sizes * rate * (1 - rate)
    chi_square = float((excess**2 / variance).sum())
    return Association(
        chi_square=chi_square,
        df=len(units) - 1,
        p=chdtrc(len(units) - 1, chi_square),
        cramers_v=(chi_square / total) ** 0.5,
        residuals=(excess / np.sqrt(variance * (1 - sizes / total))).tolist(),
        has_small_cells=min(units) * min(rate, 1 - rate) < SMALLEST_EXPECTED,
    )
