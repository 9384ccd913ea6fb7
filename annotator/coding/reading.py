"""Reads stored units into arrays."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from django.db.models import Aggregate, BigIntegerField, F, QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from annotator.coding.models import Assignment, Judgement
from annotator.corpus.models import Document
from annotator.corpus.queries import all_tokens
from annotator.formats.corpus import Text
from annotator.procedure.rules import Rules
from annotator.projects.models import Member
from annotator.statistics.words import Marks, Words


class Joined(Aggregate):
    """A column's values as one JSON array. Reading a million rows one by one takes seconds."""

    template = "'[' || %(function)s(CAST(%(expressions)s AS TEXT), ',') || ']'"
    function = "STRING_AGG"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT")


PACKED = Joined((Cast("start", BigIntegerField()) * 2**24 + F("end")) * 2**8 + F("code"))


class Reading:
    """Some assignments' texts and judgements. No text may be in two of their rounds."""

    def __init__(self, assignments: Iterable[Assignment], rules: Rules) -> None:
        self.assignments = sorted(assignments, key=lambda row: (row.document_id, row.member_id))
        self.documents = Document.objects.in_bulk({row.document_id for row in self.assignments})
        tokenisation = {
            row.document_id: key
            for row in self.assignments
            if (key := row.frozen_tokens_id or self.documents[row.document_id].tokenisation_id)
        }
        tokens = all_tokens(tokenisation.values())
        self.document_ids = list(tokenisation)
        texts = [
            Text(document.name, document.text, document.metadata, tokens[tokenisation[document.pk]])
            for document in map(self.documents.__getitem__, self.document_ids)
        ]
        self.words = Words(texts, frozenset(rules.skipped))
        self.offsets = dict(zip(self.document_ids, self.words.offsets.tolist(), strict=False))

    def annotators(self) -> dict[Member, Marks]:
        """Those who have judged something."""
        found = {member: self.marks(units) for member, units in self._judgements().items()}
        return {member: marks for member, marks in found.items() if marks.codes.any()}

    def read_records(self, annotators: Mapping[Member, Marks], **which: Any) -> None:
        for member, by_document in self._judgements().items():
            if member in annotators:
                self.read_records_of(annotators[member], by_document, **which)

    def marks(self, by_document: Mapping[int, QuerySet[Any]]) -> Marks:
        columns, parts = [np.empty((3, 0), np.int64)], {}
        for document, units in sorted(by_document.items()):
            offset = self.offsets[document]
            found = units.aggregate(packed=PACKED, several=Joined("parts"))
            packed = np.sort(np.fromstring((found["packed"] or "[]")[1:-1], np.int64, sep=","))
            starts, ends = (packed >> 32) + offset, (packed >> 8 & 2**24 - 1) + offset
            columns.append(np.array([starts, ends, packed & 2**8 - 1]))
            for spans in from_json(found["several"] or "[]"):
                parts[spans[0][0] + offset] = [(a + offset, b + offset) for a, b in spans]
        starts, ends, labels = np.concatenate(columns, axis=1)
        return Marks(self.words, starts, ends, labels, parts)

    def read_records_of(
        self, marks: Marks, by_document: Mapping[int, QuerySet[Any]], **which: Any
    ) -> None:
        unit_at = {start: unit for unit, start in enumerate(marks.starts.tolist())}
        for document, units in by_document.items():
            for start, record in _columns(units.filter(**which), "start", "record"):
                if (unit := unit_at.get(start + self.offsets[document])) is not None:
                    marks.records[unit] = record

    def _judgements(self) -> dict[Member, dict[int, QuerySet[Judgement]]]:
        rows: Sequence[Assignment] = [row for row in self.assignments if row.worked_at]
        members = Member.objects.in_bulk({row.member_id for row in rows})
        found: dict[Member, dict[int, QuerySet[Judgement]]] = defaultdict(dict)
        for row in sorted(rows, key=lambda row: row.member_id):
            found[members[row.member_id]][row.document_id] = row.judgements.all()
        return found


def _columns(units: QuerySet[Any], *names: str) -> Iterable[tuple[Any, ...]]:
    found = units.aggregate(**{f"every_{name}": Joined(name) for name in names})
    return zip(*(from_json(column or "[]") for column in found.values()), strict=True)
