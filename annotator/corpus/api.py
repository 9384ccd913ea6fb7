from pydantic import Field

from annotator.corpus import corrections, services
from annotator.formats.corpus import Text
from annotator.formats.files import File
from annotator.formats.plain_text import pasted_text, read_text
from annotator.procedure.schema import Label, Name, Schema, Sparse
from annotator.projects.access import PROJECT, any_member, manager
from annotator.projects.models import Member
from annotator.web.routes import routes

TEXT = f"{PROJECT}/texts/<int:text_id>"


class Description(Schema):
    name: Name
    metadata: dict[Name, Label] = Field(max_length=100)


class TextView(Description):
    id: int
    words: int
    is_tutorial: bool


class Pasted(Schema):
    name: Name
    text: str


class Reading(Sparse):
    encoding: Label | None = None


class AddedTexts(Schema):
    texts: list[services.AddedText]
    notes: list[str]


class Correction(Schema):
    action: corrections.Action
    at: int = Field(description="The character before which a boundary is made or taken away.")


@routes.get(f"{PROJECT}/texts", any_member)
def list_texts(member: Member) -> list[TextView]:
    rows = member.project.documents.order_by("pk").values(*TextView.model_fields)
    return [TextView.model_construct(**row) for row in rows]


@routes.post(f"{PROJECT}/texts", manager)
def paste_text(member: Member, body: Pasted) -> AddedTexts:
    return _add(member, [pasted_text(body.name, body.text)])


@routes.post(f"{PROJECT}/texts/upload", manager)
def upload_texts(member: Member, files: list[File], query: Reading) -> AddedTexts:
    """Plain texts only: `imports` takes every format. If one cannot be read, none is stored."""
    return _add(member, [read_text(f, member.project.language, query.encoding) for f in files])


@routes.put(TEXT, manager)
def describe_text(member: Member, text_id: int, body: Description) -> None:
    services.describe(member.project.documents.get(pk=text_id), body.name, body.metadata)


@routes.delete(TEXT, manager)
def delete_text(member: Member, text_id: int) -> None:
    """Only one that nobody has annotated."""
    services.delete_document(member.project.documents.get(pk=text_id))


@routes.post(f"{TEXT}/corrections", manager)
def correct_text(member: Member, text_id: int, body: Correction) -> None:
    corrections.correct(member.project.documents.get(pk=text_id), body.action, body.at)


def _add(member: Member, texts: list[Text]) -> AddedTexts:
    added = services.add_texts(member.project, texts)
    return AddedTexts(texts=added.shown(), notes=added.notes)
