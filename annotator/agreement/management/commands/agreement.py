from argparse import ArgumentParser
from typing import Any, get_args

import numpy as np

from annotator.agreement.services import latest_shared_round, report_on
from annotator.agreement.terminal import report_lines
from annotator.coding.rounds import round_named
from annotator.command import Command as BaseCommand
from annotator.command import validated
from annotator.projects.services import project_named
from annotator.statistics.parting import disagreed
from annotator.statistics.ratings import Borderline, mrw_ratings
from annotator.statistics.report import Options


class Command(BaseCommand):
    help = "Report how well the annotators of a round agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        defaults = Options()
        parser.add_argument("--project", required=True)
        parser.add_argument("--round", help="default: the latest closed one with several people")
        parser.add_argument(
            "--borderline", choices=get_args(Borderline), default=defaults.borderline
        )
        parser.add_argument("--resamples", type=int, default=defaults.resamples)
        parser.add_argument("--seed", type=int, default=defaults.seed)
        parser.add_argument("--full", action="store_true", help="also senses, domains and groups")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        chosen = validated(Options, **options)
        project, name = project_named(options["project"]), options["round"]
        round = round_named(project, name) if name else latest_shared_round(project)
        report, items = report_on(round, chosen, in_full=options["full"])
        rows = np.flatnonzero(disagreed(mrw_ratings(items.labels, chosen.borderline)))
        steps = list(report.parted.by_step) if report.parted else []
        disagreements = list(items.quoted(rows, report.annotators, steps))
        if options["json"]:
            self.write_json(dict(report) | {"disagreements": disagreements})
        else:
            self.stdout.write("\n".join(report_lines(report, disagreements)))
