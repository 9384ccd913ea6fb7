import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from annotator.errors import UserError


class Command(BaseCommand):
    """A `mipvu` verb: bad input ends it with a message, and no traceback."""

    # Django's checks import every view, which would double a quick command's time.
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(error) from error
        except OSError as error:
            if not error.filename:
                raise
            raise CommandError(f"{error.filename}: {error.strerror}.") from error

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))

    def note(self, message: str) -> None:
        """Progress and remarks go to standard error, so that results can be piped."""
        self.stderr.write(message, style_func=str)
