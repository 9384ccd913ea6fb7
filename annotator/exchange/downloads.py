"""Finished exports wait on disk for a while."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from annotator.exchange import uploads
from annotator.jobs.models import UNFINISHED, Job

KEPT_FOR = timedelta(days=7)


def file_of(job: Job) -> Path:
    """Ends in .zip whatever it holds: that is how UBMI is told to be one file."""
    home: Path = settings.HOME
    return home / "exports" / f"{job.pk}.zip"


def remove_old_files() -> None:
    """And those of imports that nobody confirmed."""
    old = Job.objects.filter(
        kind__in=("export", "import"), created_at__lt=timezone.now() - KEPT_FOR
    )
    for job in old.exclude(state__in=UNFINISHED):
        file_of(job).unlink(missing_ok=True)
        uploads.discard(job)
        job.delete()
