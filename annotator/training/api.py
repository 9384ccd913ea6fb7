from annotator.coding.access import ASSIGNMENT, its_annotator
from annotator.coding.api.rounds import ROUND
from annotator.coding.models import Assignment
from annotator.coding.visibility import visible_assignments
from annotator.procedure.schema import Schema
from annotator.projects.access import PROJECT, any_member, manager
from annotator.projects.models import OVERSEERS, Member
from annotator.training import marking, services
from annotator.web.routes import routes


class Marked(Schema):
    start: int
    words: int
    right: int
    corrections: list[marking.KeyNote]


@routes.post(f"{PROJECT}/training-rounds", manager)
def create_training_round(member: Member, body: services.TrainingPlan) -> None:
    services.create_training_round(member, body)


@routes.post(f"{ASSIGNMENT}/feedback", its_annotator)
def fetch_feedback(assignment: Assignment) -> list[Marked]:
    """Marks what has been finished since the last call, and gives all that is marked, in turn."""
    if assignment.round.feedback:
        marking.mark_finished(assignment)
    return [
        Marked(
            start=row.start,
            words=sum(getattr(row, cell) for cell in marking.CELLS),
            right=row.found + row.rightly_left,
            corrections=row.remarks,
        )
        for row in assignment.markings.order_by("pk")
    ]


@routes.get(f"{ROUND}/scores", any_member)
def list_scores(member: Member, round_id: int) -> list[marking.Score]:
    """A trainee sees only their own."""
    assignments = visible_assignments(member).filter(round=member.project.rounds.get(pk=round_id))
    return marking.scores(
        assignments if member.role in OVERSEERS else assignments.filter(member=member)
    )
