from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

CELLS_AT_ONCE = 2_000_000
DENSE_COLUMNS = 200  # up to here, a dense product is the quicker


def resampled_sums(
    by_sentence: sparse.csr_array, resamples: int, seed: int
) -> Iterator[NDArray[np.float64]]:
    """Column sums over sentences drawn with replacement: a row per resample, some at a time."""
    sentences, columns = by_sentence.shape
    counts = by_sentence.toarray() if columns <= DENSE_COLUMNS else by_sentence
    random = np.random.default_rng(seed)
    step = max(CELLS_AT_ONCE // max(sentences, columns), 1)
    for done in range(0, resamples, step):
        weights = np.empty((min(step, resamples - done), sentences))
        for row, drawn in zip(weights, random.integers(sentences, size=weights.shape), strict=True):
            row[:] = np.bincount(drawn, minlength=sentences)
        yield weights @ counts


def interval(values: NDArray[np.float64]) -> tuple[float, float] | None:
    """95%, by percentiles, over the resamples in which the figure has a value."""
    defined = values[np.isfinite(values)]
    if not len(defined):
        return None
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)
