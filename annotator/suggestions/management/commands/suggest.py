from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from typing import Any

from django.conf import settings

from annotator.command import Command as BaseCommand
from annotator.formats.files import File
from annotator.formats.plain_text import read_text
from annotator.formats.word_lists import WordList, read_word_lists
from annotator.language.analysis import analyse
from annotator.language.segmentation import sentence_words
from annotator.learning.model import Weights
from annotator.learning.senses.inventory import Use, wordnet_entry
from annotator.progress import terminal_progress
from annotator.suggestions.loading import model_in_terminal, ranker_in_terminal
from annotator.suggestions.services import LANGUAGE


class Command(BaseCommand):
    help = "Suggest labels for an English text, and print a line of JSON for each sentence."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help='a .txt, or a .jsonl of {"words": […]}')
        parser.add_argument("--model", default="default", help="its name, or its folder")
        parser.add_argument("--senses", action="store_true", help="rank WordNet's senses too")
        parser.add_argument("--encoding", help="if the file's is not recognised")

    def handle(self, *args: Any, **options: Any) -> None:
        weights, file = Weights.find(options["model"]), File.read(options["file"])
        if file.name.lower().endswith((".jsonl", ".ndjson", ".json")):
            given = read_word_lists(file, LANGUAGE, options["encoding"])
        else:
            text = read_text(file, LANGUAGE, options["encoding"]).text
            given = [WordList(words=words) for words in sentence_words(text, LANGUAGE)]
        sentences = [sentence.words for sentence in given]
        model = model_in_terminal(weights)
        with terminal_progress("Suggesting") as progress:
            predictions = model.predict(sentences, progress)
        analyses = analyse(sentences, LANGUAGE, settings.PIPELINES.get(LANGUAGE))
        tables = [
            {
                "text": sentence.words,
                "lemma": sentence.lemmas or analysis.lemmas,
                "pos": sentence.pos or analysis.pos,
                "unit": analysis.units,
                "mrw": prediction.mrw,
                "label": prediction.labels,
            }
            for sentence, analysis, prediction in zip(given, analyses, predictions, strict=True)
        ]
        lines = [
            [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
            for columns in tables
        ]
        if options["senses"]:
            _add_senses(sentences, lines)
        for tokens in lines:
            self.write_json({"tokens": tokens})


def _add_senses(sentences: list[list[str]], lines: list[list[dict[str, Any]]]) -> None:
    ranker = ranker_in_terminal()
    uses = [
        Use(words, index, wordnet_entry(token["lemma"], token["pos"]))
        for words, tokens in zip(sentences, lines, strict=True)
        for index, token in enumerate(tokens)
    ]
    with terminal_progress("Ranking contextual senses") as progress:
        contextual = ranker.contextual(uses, progress)
    with terminal_progress("Ranking basic senses") as progress:
        basic = ranker.basic([use.entry for use in uses], progress)
    for token, in_context, most_basic in zip(chain(*lines), contextual, basic, strict=True):
        token.update(contextual=in_context, basic=most_basic)
