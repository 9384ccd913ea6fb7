from pydantic import Field

from annotator.coding.access import ASSIGNMENT, its_annotator
from annotator.coding.models import Assignment
from annotator.jobs import services as jobs
from annotator.jobs.api import Background, background
from annotator.procedure.record import Suggested
from annotator.procedure.schema import Schema, Sparse
from annotator.suggestions.models import Suggestions
from annotator.suggestions.services import LANGUAGE
from annotator.web.routes import routes


class Reader(Sparse):
    at: int = Field(0, ge=0, description="The character being read: work begins there.")


class Stretch(Schema):
    first_token: int
    mrw: list[float]
    labels: list[Suggested]


class SuggestionsView(Schema):
    are_on: bool
    stretches: list[Stretch]
    background: Background | None = Field(description="Null once nothing more is coming.")


@routes.post(f"{ASSIGNMENT}/suggestions", its_annotator)
def fetch_suggestions(assignment: Assignment, body: Reader) -> SuggestionsView:
    """Puts this text first in the queue. Once any are given out, reports say that they were."""
    project = assignment.member.project
    is_open = not assignment.frozen_tokens_id
    if not (is_open and project.language == LANGUAGE and assignment.round.shows_suggestions()):
        return SuggestionsView(are_on=False, stretches=[], background=None)
    its_jobs = project.jobs.filter(kind="suggest", subject=assignment.document_id)
    pending = background(its_jobs)
    if pending.work:
        jobs.hurry(its_jobs, at=body.at)
    rows = Suggestions.objects.filter(tokenisation=assignment.tokenisation_id)
    stretches = [Stretch.model_construct(**row) for row in rows.values(*Stretch.model_fields)]
    if stretches and not assignment.saw_suggestions:
        Assignment.objects.filter(pk=assignment.pk).update(saw_suggestions=True)
    return SuggestionsView(
        are_on=True, stretches=stretches, background=pending if pending.work else None
    )
