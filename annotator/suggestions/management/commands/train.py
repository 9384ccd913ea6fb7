from argparse import ArgumentParser
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import settings

from annotator.command import Command as BaseCommand
from annotator.errors import UserError
from annotator.learning import vuamc
from annotator.learning.encoder import fetch_encoder
from annotator.learning.model import Weights
from annotator.learning.recipe import Recipe
from annotator.learning.scoring import best_threshold, score
from annotator.progress import terminal_progress
from annotator.suggestions.loading import model_in_terminal


class Command(BaseCommand):
    help = "Train a suggestion model or the English tagger on the VU Amsterdam training texts."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", nargs="?", choices=["model", "tagger"], default="model")
        parser.add_argument("--data", type=Path, default=settings.CORPORA, help="corpus folder")
        parser.add_argument("--out", type=Path, required=True, help="folder for the result")
        parser.add_argument("--epochs", type=int, default=Recipe.epochs)
        parser.add_argument("--seed", type=int, default=Recipe.seed)

    def handle(self, *args: Any, **options: Any) -> None:
        sentences = vuamc.read_split(options["data"], "train")
        options["out"].mkdir(parents=True, exist_ok=True)  # fail now, and not after an hour
        if options["what"] == "tagger":
            from annotator.learning.tagger_training import train_tagger

            train_tagger(*vuamc.hold_out(sentences, options["seed"]), options["out"])
        else:
            recipe = Recipe(epochs=options["epochs"], seed=options["seed"])
            self._train_model([s for s in sentences if s.labels], recipe, options["out"])

    def _train_model(self, sentences: list[vuamc.Sentence], recipe: Recipe, out: Path) -> None:
        if not find_spec("peft"):
            raise UserError("Training a model needs PyTorch. Install the `train` extra.")
        from annotator.learning.training import train_adapter

        training, held_out = vuamc.hold_out(sentences, recipe.seed)
        with terminal_progress("Downloading the encoder") as progress:
            encoder = fetch_encoder(recipe, settings.ENCODER, progress)
        checkpoints = settings.HOME / "checkpoints"
        checkpoints.mkdir(exist_ok=True)
        with terminal_progress("Training") as progress:
            adapter = train_adapter(training, recipe, encoder, checkpoints, progress)

        # The threshold is chosen for the model as it will run: merged and quantised.
        weights = Weights(out, recipe, threshold=0.5)
        weights.save(adapter)
        model = model_in_terminal(weights)
        words = [sentence.words for sentence in held_out]
        model.threshold = best_threshold(held_out, model.predict(words))
        replace(weights, threshold=model.threshold).save(adapter)
        self.stdout.write(
            f"Trained on {len(training)} sentences. On {len(held_out)} held-out ones, F1 is "
            f"{score(held_out, model.predict(words)).f1} at threshold {model.threshold}."
        )
