"""Stores labels that were made elsewhere, as a closed round."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from annotator.coding.changes import Addition, Write, apply_writes
from annotator.coding.models import Round
from annotator.coding.progress import recount
from annotator.coding.rounds import close_round, save_round
from annotator.corpus.models import Document
from annotator.errors import UserError
from annotator.projects.models import Member, Project


@transaction.atomic
def add_closed_round(
    project: Project, name: str, labels: Mapping[tuple[Member, Document], Sequence[Addition]]
) -> Round:
    round = save_round(Round(project=project, name=name, is_imported=True))
    round.annotators.add(*{member for member, _ in labels})
    for (member, document), units in labels.items():
        assignment = round.assignments.create(member=member, document=document)
        (result,) = apply_writes(assignment, [Write(id="imported", add=list(units))])
        if result.outcome != "saved":
            raise UserError(f"{document.name}: {result.reason}")
    recount(round.assignments.all(), project.rules.scope())
    close_round(round)
    return round
