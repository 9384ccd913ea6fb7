import os
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from annotator.command import Command as BaseCommand
from annotator.jobs.worker import end_with_parent, run_worker


class Command(BaseCommand):
    help = "Run a worker. `serve` starts one by itself, unless it is given --no-worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["child"]:
            end_with_parent()
        if hasattr(os, "nice"):
            os.nice(5)  # a person's keystrokes come before background work
        run_worker()
