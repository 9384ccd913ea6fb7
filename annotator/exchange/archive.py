"""A project as one zip: a manifest, and a file of JSON lines for each table.

Tables are found by following the models' relations, so a new one is covered as it is added.
When a migration changes a table, raise VERSION, and make `restore` read the older rows.
"""

from __future__ import annotations

import base64
import uuid
from collections.abc import Callable, Iterator
from functools import cache
from graphlib import TopologicalSorter
from itertools import islice
from pathlib import Path
from typing import Any, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DatabaseError, models, transaction
from django.db.models import Field, Model
from pydantic_core import from_json, to_json

from annotator.accounts.models import User, folded
from annotator.agreement.items import Items
from annotator.agreement.models import StoredReport
from annotator.coding.imported import insert_rows
from annotator.coding.models import Assignment
from annotator.coding.visibility import visible_assignments
from annotator.corpus.models import Document
from annotator.corpus.services import tokens_changed
from annotator.errors import ForbiddenError, UserError
from annotator.formats.files import File
from annotator.formats.zips import ZIP_SIGNATURE, opened_zip
from annotator.jobs import services as jobs
from annotator.language.languages import checked_language
from annotator.procedure.rules import Rules
from annotator.procedure.schema import Schema
from annotator.progress import Progress
from annotator.projects.models import Member, Project
from annotator.projects.services import add_member

VERSION = 1
MANIFEST = "mipvu-archive.json"
# Secrets, and what the worker makes again.
LEFT_OUT = {"projects.invitation", "jobs.job", "suggestions.suggestions"}
# Accounts stay on their server, and a text's tokens are linked once they are restored.
LOOSE = {"projects.member.user", "corpus.document.tokenisation"}
LARGEST_UNPACKED = 3_000_000_000
LONGEST_ROW = 200_000_000
BATCH = 2000

Keys = dict[type[Model], dict[Any, Any]]  # for each table, from the archive's key to the new one


class Manifest(Schema):
    format: Literal["mipvu-archive"] = "mipvu-archive"
    version: int
    project: str
    columns: dict[str, list[str]]  # by table
    rows: dict[str, int]


def write_archive(project: Project, viewer: Member | None, out: Path, progress: Progress) -> int:
    check_may_archive(viewer)
    manifest = Manifest(version=VERSION, project=project.name, columns={}, rows={})
    total = sum(_rows_of(model, project).count() for model in _tables())
    written: dict[type[Model], set[Any]] = {model: set() for model in _parents()}
    done = 0
    with ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for model in _tables():
            label, fields = model._meta.label_lower, _fields(model)
            links = [(place, written[parent]) for place, parent in _links(model)]
            manifest.columns[label], before = [field.attname for field in fields], done
            with archive.open(f"{label}.jsonl", "w", force_zip64=True) as file:
                for batch in _batches(model, project):
                    # People may be at work: a row whose parent came too late is left out with it.
                    rows = [
                        r for r in batch if all(r[p] is None or r[p] in keys for p, keys in links)
                    ]
                    file.write(b"".join(to_json(_portable(row)) + b"\n" for row in rows))
                    if model in written:
                        written[model].update(row[0] for row in rows)
                    progress(done := done + len(rows), total)
            manifest.rows[label] = done - before
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    check_may_archive(viewer)
    return done


def check_may_archive(viewer: Member | None) -> None:
    if not viewer:
        return
    if viewer.role != "manager":
        raise ForbiddenError("Only a manager can make an archive.")
    everyone = Assignment.objects.filter(round__project=viewer.project_id)
    hidden = everyone.filter(worked_at__isnull=False).exclude(pk__in=visible_assignments(viewer))
    trained = everyone.filter(member=viewer, round__closed_at=None).exclude(round__feedback="")
    if row := hidden.first() or trained.first():
        raise ForbiddenError(
            f"An archive holds everyone’s work, and you annotate in “{row.round.name}”, which is "
            "blind. Close that round first, or make the archive with `mipvu export` on the server."
        )


def is_archive(file: File) -> bool:
    return file.content.startswith(ZIP_SIGNATURE) and MANIFEST.encode() in file.content[-10_000:]


@transaction.atomic
def restore(file: File, name: str | None, restorer: User | None, progress: Progress) -> Project:
    """As a new project. The restorer manages it, and has the work done under their name."""
    if not is_archive(file):
        raise file.error("this is not a project archive, or it is cut short.")
    try:
        with opened_zip(file, LARGEST_UNPACKED) as archive:
            project = _restored(archive, name, progress)
    except (KeyError, IndexError, TypeError, ValueError, ValidationError, DatabaseError) as error:
        raise file.error("the archive is damaged, and nothing was restored.") from error
    if restorer := restorer or User.objects.filter(is_administrator=True).order_by("pk").first():
        for member in project.members.filter(is_model=False):
            if folded(member.name) == restorer.folded_name:
                project.members.filter(pk=member.pk).update(user=restorer)
                break
        add_member(project, restorer, "manager")
    documents = list(project.documents.defer("text"))
    jobs.enqueue(project, "tokenise", [d.pk for d in documents if not d.tokenisation_id])
    if tokenised := [document for document in documents if document.tokenisation_id]:
        tokens_changed.send(Document, documents=tokenised)
    return project


def _restored(archive: ZipFile, name: str | None, progress: Progress) -> Project:
    with archive.open(MANIFEST) as file:
        content = from_json(file.read(1_000_000))
    if content["version"] > VERSION:
        raise UserError("This archive was made by a newer release. Upgrade the annotator.")
    manifest = Manifest.model_validate(content)
    name = (name or manifest.project).strip()
    if Project.objects.filter(name=name).exists():
        raise UserError(f"There is already a project named “{name}”. Restore under another name.")
    keys: Keys = {model: {} for model in _parents()}
    current_tokens: dict[int, str] = {}
    done = 0
    for model in _tables():
        label, before = model._meta.label_lower, done
        columns = manifest.columns[label]
        fields = {field.attname: field for field in _fields(model)}
        readers = [_reader(fields[column], keys) for column in columns]
        with archive.open(f"{label}.jsonl") as file:
            lines = iter(lambda: file.readline(LONGEST_ROW), b"")
            while rows := [
                [read(value) for read, value in zip(readers, from_json(line), strict=True)]
                for line in islice(lines, _batch_size(model))
            ]:
                if model in keys:
                    for row in rows:
                        values = dict(zip(columns, row, strict=True))
                        tokens = values.pop("tokenisation_id") if model is Document else None
                        saved = _saved(model, values | ({"name": name} if model is Project else {}))
                        keys[model][str(row[0])] = saved
                        current_tokens |= {saved: str(tokens)} if tokens else {}
                else:
                    _insert(model, [fields[column] for column in columns], rows, keys)
                progress(done := done + len(rows), sum(manifest.rows.values()))
        if done - before != manifest.rows[label]:
            raise ValueError(label)
    tokenisations = keys[apps.get_model("corpus.tokenisation")]
    for document, tokens in current_tokens.items():
        Document.objects.filter(pk=document).update(tokenisation=tokenisations[tokens])
    (key,) = keys[Project].values()
    project = Project.objects.get(pk=key)
    checked_language(project.language)
    Rules.model_validate(project.stored_rules)
    return project


def _saved(model: type[Model], values: dict[str, Any]) -> Any:
    instance = model(**values)
    instance.pk = uuid.uuid4() if isinstance(model._meta.pk, models.UUIDField) else None
    instance.save_base(raw=True, force_insert=True)  # raw keeps its dates
    return instance.pk


def _insert(
    model: type[Model], fields: list[Field[Any, Any]], rows: list[list[Any]], keys: Keys
) -> None:
    if model is StoredReport:  # its ratings name texts by their keys
        place = [field.name for field in fields].index("ratings")
        for row in rows:
            items = Items.unpacked(row[place])
            # A text that was deleted since has no key here, as it has none there.
            items.document[:] = [keys[Document].get(str(key), 0) for key in items.document.tolist()]
            row[place] = items.packed()
    writers = [_writer(field) for field in fields[1:]]
    prepared = (
        [write(value) for write, value in zip(writers, row[1:], strict=True)] for row in rows
    )
    insert_rows(model, [str(field.column) for field in fields[1:]], prepared)


def _reader(field: Field[Any, Any], keys: Keys) -> Callable[[Any], Any]:
    if field.is_relation and not _is_loose(field):
        parents = keys[field.related_model]  # type: ignore[index]
        return lambda key: None if key is None else parents[str(key)]
    return field.to_python  # which decodes Base64 for a binary field


def _writer(field: Field[Any, Any]) -> Callable[[Any], Any]:
    if isinstance(field, models.JSONField):
        return lambda value: None if value is None else to_json(value).decode()
    if isinstance(field, models.TextField | models.IntegerField | models.BooleanField):
        return lambda value: value
    database = transaction.get_connection()
    return lambda value: field.get_db_prep_save(value, database)


def _portable(row: tuple[Any, ...]) -> list[Any]:
    return [base64.b64encode(v).decode() if isinstance(v, bytes | memoryview) else v for v in row]


def _batches(model: type[Model], project: Project) -> Iterator[list[tuple[Any, ...]]]:
    """Each is a query of its own: an open cursor would keep SQLite from storing the progress."""
    keys = list(_rows_of(model, project).order_by("pk").values_list("pk", flat=True))
    columns, size = [field.attname for field in _fields(model)], _batch_size(model)
    for start in range(0, len(keys), size):
        batch = model._base_manager.filter(pk__in=keys[start : start + size])
        yield list(batch.order_by("pk").values_list(*columns))


def _batch_size(model: type[Model]) -> int:
    return 20 if model in _parents() or model is StoredReport else BATCH


def _rows_of(model: type[Model], project: Project) -> models.QuerySet[Model]:
    return model._base_manager.filter(**{_tables()[model]: project.pk})


def _is_loose(field: Field[Any, Any]) -> bool:
    return f"{field.model._meta.label_lower}.{field.name}" in LOOSE


def _fields(model: type[Model]) -> list[Field[Any, Any]]:
    """The key comes first."""
    kept = [field for field in model._meta.concrete_fields if field.related_model is not User]
    return sorted(kept, key=lambda field: not field.primary_key)


def _links(model: type[Model]) -> list[tuple[int, Any]]:
    """The places of the fields that point to another table, with that table."""
    fields = enumerate(_fields(model))
    return [(place, f.related_model) for place, f in fields if f.is_relation and not _is_loose(f)]


@cache
def _tables() -> dict[type[Model], str]:
    """Parents first, each with the lookup that leads from it to its project."""
    everything = apps.get_models(include_auto_created=True)
    graph = {model: {parent for _, parent in _links(model)} for model in everything}
    paths: dict[type[Model], str] = {Project: "pk"}
    for model in TopologicalSorter(graph).static_order():
        fields = _fields(model)
        ways = [
            f"{fields[place].name}__{paths[parent]}"
            for place, parent in _links(model)
            if parent in paths and not fields[place].null
        ]
        if ways and model._meta.label_lower not in LEFT_OUT:
            paths[model] = min(ways, key=lambda way: way.count("__"))
    return paths


@cache
def _parents() -> set[type[Model]]:
    return {parent for model in _tables() for _, parent in _links(model)}
