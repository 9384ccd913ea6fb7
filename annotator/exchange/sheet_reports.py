"""The agreement report on rated sheets that are in no project."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from annotator.agreement.items import Items
from annotator.errors import UserError
from annotator.exchange.imports import UNNAMED
from annotator.formats.building import TextBuilder, word_class
from annotator.formats.corpus import Text
from annotator.formats.entries import Codes, Entry
from annotator.formats.inventories import domain_name
from annotator.formats.reading import Reading
from annotator.language.tokens import mark_class
from annotator.procedure.codes import UNSEEN
from annotator.procedure.rules import Rules, method_of
from annotator.statistics.report import Options, Report, Study
from annotator.statistics.words import Marks, Words

NO_WORD = "(no word)"


class TooFewAnnotatorsError(UserError):
    """Other choices of columns may put it right."""


@dataclass
class SheetReport:
    report: Report
    items: Items
    texts: dict[int, Text]


def report_on_sheets(reading: Reading, options: Options, in_full: bool = True) -> SheetReport:
    """Every rated row is an item, whatever its word cell holds."""
    reading.settled()
    builders: dict[tuple[int, str], TextBuilder] = {}
    odd = 0
    for number, table in enumerate(reading.tables):
        last = Entry(0, "", {})
        for entry in table.entries:
            if (number, entry.text) not in builders:
                builders[number, entry.text] = TextBuilder(entry.text or table.name)
            is_rated = _add(builders[number, entry.text], entry, last, reading.codes)
            odd += is_rated and bool(mark_class(entry.word)) and not entry.context
            last = entry
    texts = [builder.finished() for builder in builders.values()]
    texts += [text for text in reading.corpus.texts if len(text.labels) > 1 and text.tokens]
    words = Words(texts)
    named = [name for table in reading.tables for name in table.annotators]
    annotators = _marks(words, named)
    if len(annotators) < 2:
        raise TooFewAnnotatorsError(
            f"{', '.join(file.name for file in reading.files[:3])}: agreement needs labels by two "
            f"annotators or more, and has them from {len(annotators)}. Name each one’s column "
            "with --column label=HEADER, or give a file for each, with the same words."
        )
    rated = Counter(sum(marks.word_codes != UNSEEN for marks in annotators.values()).tolist())
    # With rotating pairs, no item has everyone.
    usual = max((n for n in rated if n > 1), key=rated.__getitem__, default=len(annotators))
    per_item = len(annotators) if rated[len(annotators)] else usual
    study = Study(words, annotators, method_of(Rules()), options, per_item)
    report = study.full() if in_full else study.headline()
    report.notes = list(reading.corpus.notes)
    if odd:
        report.notes.append(
            f"Rated rows with punctuation or nothing for a word: {odd}. Here they count as items; "
            "once the sheet is imported, they do not."
        )
    if not any(entry.sentence or entry.context for t in reading.tables for entry in t.entries):
        report.notes.append("The sheet gives no sentences, so each item is resampled on its own.")
    return SheetReport(report, Items.of(study, range(len(texts)), in_full), dict(enumerate(texts)))


def _add(builder: TextBuilder, entry: Entry, last: Entry, codes: Codes) -> bool:
    """Returns whether anyone rated it."""
    place = (entry.sentence, entry.context)
    if not any(place) or place != (last.sentence, last.context):
        builder.end_sentence()
    if entry.context:
        builder.gap = f"\n{entry.context} — "
    word = entry.word or NO_WORD
    start = builder.word(word, entry.lemma or word, word_class(entry.pos) or "X")
    is_rated = False
    # One column of domains beside several annotators would look like full agreement on them.
    is_shared = len({id(details) for details in entry.details.values()}) < len(entry.details)
    for annotator, cell in entry.cells.items():
        if fields := codes.fields(cell, entry.details.get(annotator)):
            for side in fields.keys() & {"source_domain", "target_domain"}:
                domain = domain_name(fields.pop(side))
                if not is_shared:
                    fields[side] = domain
            builder.label(annotator or UNNAMED, [(start, start + len(word))], fields)
            is_rated = True
    if not is_rated and entry.word and (kind := mark_class(word)):
        builder.tokens.pos[-1] = kind
    return is_rated


def _marks(words: Words, order: list[str]) -> dict[str, Marks]:
    units = defaultdict(list)
    for text, offset in zip(words.texts, words.offsets.tolist(), strict=False):
        for name, its in text.labels.items():
            units[name] += [(offset, unit) for unit in its]
    found = {}
    for name in dict.fromkeys([*(name for name in order if name in units), *units]):
        its_units = sorted(units[name], key=lambda pair: (pair[0], pair[1].spans[0]))
        rows = [(at + u.spans[0][0], at + u.spans[-1][1], u.code) for at, u in its_units]
        parts = {
            at + unit.spans[0][0]: [(at + start, at + end) for start, end in unit.spans]
            for at, unit in its_units
            if len(unit.spans) > 1
        }
        starts, ends, labels = np.array(rows, np.int64).T
        found[name] = marks = Marks(words, starts, ends, labels, parts)
        marks.records = {
            number: {"lemma": ""} | unit.record
            for number, (_, unit) in enumerate(its_units)
            if len(unit.record) > 1
        }
    return found
