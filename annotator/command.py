import json
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotator.errors import UserError


class Command(BaseCommand):
    """A `mipvu` verb: bad input ends it with a message, and no traceback."""

    # Django's checks import every view, which would double a quick command's time.
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    needs_database = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                _prepare_database()
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(error) from error
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        except OSError as error:
            if not error.filename:
                raise
            raise CommandError(f"{error.filename}: {error.strerror}.") from error

    def write_json(self, value: object) -> None:
        self.stdout.write(json.dumps(value, ensure_ascii=False))

    def note(self, message: str) -> None:
        """Progress and remarks go to standard error, so that results can be piped."""
        self.stderr.write(message, style_func=str)


def _prepare_database() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        loader = executor.loader
        if set(loader.applied_migrations) - set(loader.disk_migrations):
            raise UserError(
                "This database was written by a newer release. It has not been touched: "
                "upgrade the annotator to open it."
            )
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
