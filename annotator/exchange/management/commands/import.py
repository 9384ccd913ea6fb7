from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from django.db import transaction

from annotator.command import Command as BaseCommand
from annotator.command import validated
from annotator.corpus.services import add_texts, tokens_for
from annotator.errors import UserError
from annotator.formats.files import File
from annotator.formats.plain_text import read_text
from annotator.language.languages import checked_language
from annotator.procedure.steps import Procedure
from annotator.progress import terminal_progress
from annotator.projects.models import Project
from annotator.projects.services import NewProject, create_project


class Command(BaseCommand):
    help = "Add plain texts to a project, which is made if it does not exist. All or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--project", required=True)
        parser.add_argument("--language", help="a code such as en or nl, for a new project")
        parser.add_argument("--procedure", choices=get_args(Procedure), help="for a new project")
        parser.add_argument("--encoding", help="if the files’ is not recognised")

    def handle(self, *args: Any, **options: Any) -> None:
        given = {name: options[name] for name in ("language", "procedure") if options[name]}
        wanted = validated(NewProject, name=options["project"], **given)
        wanted.language = checked_language(wanted.language)
        if project := Project.objects.filter(name=wanted.name).first():
            for name, its in (
                ("language", project.language),
                ("procedure", project.rules.procedure),
            ):
                if name in given and getattr(wanted, name) != its:
                    raise UserError(f"The {name} of “{project.name}” is {its}, and cannot change.")
        language = project.language if project else wanted.language

        texts = [read_text(File.read(f), language, options["encoding"]) for f in options["files"]]
        done, total = 0, sum(len(text.text) for text in texts)
        with terminal_progress("Cutting and tagging") as progress:
            for text in texts:
                size = len(text.text)
                text.tokens = tokens_for(
                    text.text,
                    language,
                    lambda n, of: progress(done + size * n // of, total),  # noqa: B023
                )
                done += size
        with transaction.atomic():
            added = add_texts(project or create_project(wanted, None), texts)
        if not project:
            assumed = "" if "language" in given else " (English; --language gives another)"
            self.note(f"Made the project “{wanted.name}”, in the language {language}{assumed}.")
        for note in added.notes:
            self.note(note)
        words = sum(document.words for document in added.documents)
        self.stdout.write(f"Added to “{wanted.name}”: {len(added.documents)} texts, {words} words.")
