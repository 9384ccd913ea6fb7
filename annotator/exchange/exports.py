"""Writes a project's labels as a corpus."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field

from annotator.adjudication.labels import Labels, Source
from annotator.errors import UserError
from annotator.formats import ubmi
from annotator.formats.corpus import Text
from annotator.formats.ubmi_rows import Sampling
from annotator.procedure.schema import Schema
from annotator.progress import Progress
from annotator.projects.models import Member, Project

Format = Literal["ubmi"]


class ExportRequest(Source):
    format: Format = "ubmi"
    sampling: Sampling = "all"
    jsonl: bool = Field(False, description="JSON Lines in place of Parquet.")
    seed: int | None = Field(None, ge=0, lt=2**31, description="By default, the project's.")


class Exported(Schema):
    name: str
    rows: int
    subsets: list[str]
    notes: list[str]


def export(
    project: Project, request: ExportRequest, viewer: Member | None, out: Path, progress: Progress
) -> Exported:
    """`out` is a folder, or a `.zip`. It is written whole, or left as it was."""
    _check_replaceable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    labels = Labels(project, request, viewer)
    notes = labels.notes + _disagreement_notes(labels)
    about = [
        f"Labelled by {project.rules.procedure.upper()}. Language: {project.language}.",
        *notes,
    ]
    seed = project.seed if request.seed is None else request.seed
    options = ubmi.Options(seed, request.sampling, request.jsonl)
    name = ubmi.dataset_name(project.name)
    with tempfile.TemporaryDirectory(dir=out.parent) as temporary:
        folder = Path(temporary, name)
        if not len(labels.standing.codes):
            raise UserError(" ".join(["There are no labels to export.", *notes]))
        written = ubmi.write_ubmi(name, _reported(labels, progress), folder, options, about)
        if out.suffix.lower() == ".zip":
            Path(shutil.make_archive(str(folder), "zip", temporary, name)).replace(out)
        else:
            _replace_export(out, folder)
    return Exported(
        name=name, rows=written.rows, subsets=written.subsets, notes=notes + written.notes
    )


def _disagreement_notes(labels: Labels) -> list[str]:
    if not (count := labels.open_disagreements):
        return []
    if labels.source.majority:
        return [f"Open disagreements: {count}. They went to the majority; ties are left out."]
    return [f"Open disagreements, which are left out: {count}."]


def _reported(labels: Labels, progress: Progress) -> Iterator[Text]:
    for done, text in enumerate(labels.texts()):
        progress(done, len(labels.rounds))
        yield text


def _check_replaceable(out: Path) -> None:
    if out.suffix.lower() != ".zip" and out.exists():
        if not out.is_dir():
            raise UserError(f"{out} is a file. A UBMI corpus is a folder, or a .zip of one.")
        if any(out.iterdir()) and ubmi.earlier_files(out) is None:
            raise UserError(f"{out} holds other files. Name a new folder, or an earlier export.")


def _replace_export(out: Path, new: Path) -> None:
    """Anything that the user has put beside an earlier export stays."""
    for path in ubmi.earlier_files(out) or []:
        path.unlink(missing_ok=True)
        if path.parent.is_dir() and not any(path.parent.iterdir()):
            path.parent.rmdir()
    shutil.copytree(new, out, dirs_exist_ok=True, copy_function=shutil.move)
