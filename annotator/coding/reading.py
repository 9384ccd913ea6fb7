"""Reads stored units into arrays."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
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


class Lines(Joined):
    """The same with a value on each line, left as JSON: most records are one of a few thousand."""

    template = "%(function)s(CAST(%(expressions)s AS TEXT), '\n')"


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
        self.document_ids, self.tokenisation_ids = list(tokenisation), list(tokenisation.values())
        texts = [
            Text(document.name, document.text, document.metadata, tokens[tokenisation[document.pk]])
            for document in map(self.documents.__getitem__, self.document_ids)
        ]
        self.words = Words(texts, frozenset(rules.skipped))
        self.offsets = dict(zip(self.document_ids, self.words.offsets.tolist(), strict=False))
        self._stored: dict[Marks, Mapping[int, QuerySet[Any]]] = {}

    def annotators(self) -> dict[Member, Marks]:
        """Those who have judged something."""
        found = {member: self.marks(units) for member, units in self._judgements().items()}
        return {member: marks for member, marks in found.items() if marks.codes.any()}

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
        marks = Marks(self.words, starts, ends, labels, parts)
        self._stored[marks] = by_document
        return marks

    def read_records(self, marks: Marks, **which: Any) -> None:
        """Fills `marks.records`, for the units that pass the filter."""
        for document in self._stored[marks]:
            found = self.records_in(marks, document, **which)
            starts = np.array(list(found), np.int64) + self.offsets[document]
            is_known = np.isin(starts, marks.starts)
            units = np.searchsorted(marks.starts, starts[is_known]).tolist()
            records = map(from_json, compress(found.values(), is_known))
            marks.records.update(zip(units, records, strict=True))

    def records_in(self, marks: Marks, document: int, **which: Any) -> dict[int, str]:
        """As JSON, by where each unit starts in its text."""
        if (units := self._stored[marks].get(document)) is None:
            return {}
        found = units.filter(**which).aggregate(starts=Joined("start"), records=Lines("record"))
        if not found["starts"]:
            return {}
        return dict(zip(from_json(found["starts"]), found["records"].split("\n"), strict=True))

    def layer_keys(self) -> set[str]:
        """Of every record that has been laid over the words."""
        return {
            key
            for by_document in self._stored.values()
            for units in by_document.values()
            for layers in _having_layers(units)
            for key in layers
        }

    def _judgements(self) -> dict[Member, dict[int, QuerySet[Judgement]]]:
        rows: Sequence[Assignment] = [row for row in self.assignments if row.worked_at]
        members = Member.objects.in_bulk({row.member_id for row in rows})
        found: dict[Member, dict[int, QuerySet[Judgement]]] = defaultdict(dict)
        for row in sorted(rows, key=lambda row: row.member_id):
            found[members[row.member_id]][row.document_id] = row.judgements.all()
        return found


def _having_layers(units: QuerySet[Any]) -> QuerySet[Any, dict[str, str]]:
    detailed = units.filter(has_details=True) if units.model is Judgement else units
    return detailed.filter(record__has_key="layers").values_list("record__layers", flat=True)
