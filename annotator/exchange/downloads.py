"""Finished exports wait on disk for a while."""

from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from annotator.jobs.models import UNFINISHED, Job

KEPT_FOR = timedelta(days=7)


def file_of(job: Job) -> Path:
    home: Path = settings.HOME
    return home / "exports" / f"{job.pk}.zip"


def remove_old_downloads() -> None:
    old = Job.objects.filter(kind="export", created_at__lt=timezone.now() - KEPT_FOR)
    for job in old.exclude(state__in=UNFINISHED):
        file_of(job).unlink(missing_ok=True)
        job.delete()
