from argparse import ArgumentParser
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
from annotator.progress import terminal_progress
from annotator.suggestions.loading import model_in_terminal
from annotator.suggestions.services import LANGUAGE


class Command(BaseCommand):
    help = "Suggest labels for an English text, and print a line of JSON for each sentence."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help='a .txt, or a .jsonl of {"words": […]}')
        parser.add_argument("--model", default="default", help="its name, or its folder")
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
        for sentence, analysis, prediction in zip(given, analyses, predictions, strict=True):
            columns = {
                "text": sentence.words,
                "lemma": sentence.lemmas or analysis.lemmas,
                "pos": sentence.pos or analysis.pos,
                "unit": analysis.units,
                "mrw": prediction.mrw,
                "label": prediction.labels,
            }
            rows = zip(*columns.values(), strict=True)
            self.write_json({"tokens": [dict(zip(columns, row, strict=True)) for row in rows]})
