import time
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings

from annotator.command import Command as BaseCommand
from annotator.learning import vuamc
from annotator.learning.model import Weights
from annotator.learning.scoring import score
from annotator.progress import terminal_progress
from annotator.suggestions.loading import model_in_terminal


class Command(BaseCommand):
    help = "Score a suggestion model on the VUA-18 test, and print the figures as JSON."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", default="default", help="its name, or its folder")
        parser.add_argument("--data", type=Path, default=settings.CORPORA, help="corpus folder")

    def handle(self, *args: Any, **options: Any) -> None:
        sentences = vuamc.read_vua18_test(options["data"])
        model = model_in_terminal(Weights.find(options["model"]))
        started = time.perf_counter()
        with terminal_progress("Suggesting") as progress:
            predictions = model.predict([sentence.words for sentence in sentences], progress)
        speed = sum(len(s.words) for s in sentences) / (time.perf_counter() - started)
        genres = {}
        for genre in sorted({sentence.genre for sentence in sentences}):
            kept = [n for n, sentence in enumerate(sentences) if sentence.genre == genre]
            genres[genre] = asdict(
                score([sentences[n] for n in kept], [predictions[n] for n in kept])
            )
        overall = asdict(score(sentences, predictions))
        self.write_json({"vua18": overall, "genres": genres, "words_per_second": round(speed)})
