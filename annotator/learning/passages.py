"""Neighbouring sentences are read together, since a word's meaning often rests on them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field


@dataclass
class Passage:
    words: list[str] = field(default_factory=list)
    # For each sentence in it: the sentence's number, and where its words are.
    places: list[tuple[int, slice]] = field(default_factory=list)

    def add(self, number: int, words: Sequence[str]) -> None:
        if words and self.words and self.words[-1][-1:].isalnum():
            self.words.append(".")  # or a heading would run into the sentence below it
        self.places.append((number, slice(len(self.words), len(self.words) + len(words))))
        self.words += words


def passages(
    sentences: Iterable[tuple[int, Sequence[str]]], sizes: Iterator[int]
) -> Iterator[Passage]:
    """Each passage has at most the next of `sizes` in words, unless one sentence is longer."""
    passage, size = Passage(), next(sizes)
    for number, words in sentences:
        if passage.places and len(passage.words) + len(words) > size:
            yield passage
            passage, size = Passage(), next(sizes)
        passage.add(number, words)
    if passage.places:
        yield passage
