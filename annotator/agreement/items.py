"""The ratings behind a report: a row for each word that someone judged."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from annotator.coding.concordance import Quotation, quotation
from annotator.corpus.models import Document
from annotator.procedure.codes import label_of
from annotator.statistics.parting import NOT_RECORDED
from annotator.statistics.report import Study
from annotator.statistics.words import Ints


class Item(Quotation):
    sentence: int
    labels: dict[str, str]
    parted_at: str | None


@dataclass
class Items:
    document: Ints
    sentence: Ints  # numbered through all the texts
    start: Ints
    end: Ints
    labels: Ints  # a column for each annotator
    parted_at: Ints

    @classmethod
    def of(cls, study: Study, document_ids: Sequence[int], with_steps: bool) -> Self:
        words = study.words
        kept = study.labels.any(axis=1)
        offsets = words.offsets[words.text]
        return cls(
            np.array(document_ids, np.int64)[words.text[kept]],
            words.sentence[kept] + 1,
            (words.starts - offsets)[kept],
            (words.ends - offsets)[kept],
            study.labels[kept],
            study.parted_at[kept] if with_steps else np.full(kept.sum(), NOT_RECORDED),
        )

    @classmethod
    def unpacked(cls, packed: bytes | memoryview) -> Self:
        return cls(**{name: a.astype(np.int64) for name, a in np.load(io.BytesIO(packed)).items()})

    def packed(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(file, **{name: a.astype(np.int32) for name, a in vars(self).items()})
        return file.getvalue()

    def quoted(self, rows: Ints, annotators: list[str], steps: list[str]) -> Iterator[Item]:
        documents = Document.objects.in_bulk(np.unique(self.document[rows]).tolist())
        names = {code: label_of(code) for code in np.unique(self.labels[rows]).tolist()}
        columns = (column[rows].tolist() for column in vars(self).values())
        for document, sentence, start, end, labels, step in zip(*columns, strict=True):
            yield Item(
                **quotation(documents[document], start, end),
                sentence=sentence,
                labels={name: names[code] for name, code in zip(annotators, labels, strict=True)},
                parted_at=None if step == NOT_RECORDED else steps[step],
            )
