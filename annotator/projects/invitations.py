import hashlib
import secrets
from datetime import timedelta
from typing import cast

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from annotator.accounts.models import User
from annotator.errors import ForbiddenError
from annotator.projects.models import Invitation, Project, Role
from annotator.projects.services import add_member

VALID_FOR = timedelta(days=14)
SPENT = "This invitation has been used, has expired or was withdrawn. Ask for a new one."


def invite(project: Project, role: Role, seats: int) -> str:
    """The token is shown once, and only its hash is kept."""
    token = secrets.token_urlsafe(24)
    expiry = timezone.now() + VALID_FOR
    project.invitations.create(token_hash=_hash(token), role=role, seats=seats, expires_at=expiry)
    return token


def usable() -> QuerySet[Invitation]:
    return Invitation.objects.filter(seats__gt=0, expires_at__gt=timezone.now())


def find(token: str) -> Invitation:
    if invitation := usable().filter(token_hash=_hash(token)).select_related("project").first():
        return invitation
    raise ForbiddenError(SPENT)


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """A member who opens the link, as its sender may to try it, takes no seat."""
    if invitation.project.members.filter(user=user, is_removed=False).exists():
        return
    if not usable().filter(pk=invitation.pk).update(seats=F("seats") - 1):
        raise ForbiddenError(SPENT)
    add_member(invitation.project, user, cast(Role, invitation.role))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
