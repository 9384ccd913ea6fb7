"""The one type that every reader gives and every writer takes."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import Any

from annotator.language.tokens import Span, Tokens


@dataclass(slots=True)
class Unit:
    spans: list[Span]
    code: int  # see procedure/codes.py
    record: dict[str, Any]  # a UnitRecord, with the fields that have their default left out
    mrw_share: float | None = None  # among several annotators


@dataclass
class Text:
    name: str
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    tokens: Tokens | None = None
    units: list[Unit] = field(default_factory=list)


def tokens_of(spans: list[Span], tokens: Tokens) -> list[int]:
    """The tokens that the spans touch."""
    return [
        index
        for start, end in spans
        for index in range(bisect_right(tokens.ends, start), bisect_left(tokens.starts, end))
    ]


def stretches(spans: list[Span], text: str) -> list[Span]:
    """The spans, with those that only white space parts run together."""
    joined = spans[:1]
    for start, end in spans[1:]:
        if text[joined[-1][1] : start].strip():
            joined.append((start, end))
        else:
            joined[-1] = (joined[-1][0], end)
    return joined
