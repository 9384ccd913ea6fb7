from typing import Any

from rest_framework.request import Request

from annotator.accounts.access import signed_in
from annotator.coding.models import Assignment

ASSIGNMENT = "assignments/<int:assignment_id>"


def its_annotator(request: Request, parts: dict[str, Any]) -> Assignment:
    """Nobody opens another's assignment, whatever their role."""
    assignments = Assignment.objects.select_related("round", "member__project", "document")
    return assignments.defer("document__text").get(
        pk=parts["assignment_id"], member__user=signed_in(request, parts), member__is_removed=False
    )
