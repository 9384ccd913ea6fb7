from functools import cached_property
from typing import Literal

from django.db import models

from annotator.accounts.models import User
from annotator.procedure.rules import Rules

Role = Literal["manager", "adjudicator", "annotator", "reader"]
OVERSEERS: tuple[Role, ...] = ("manager", "adjudicator")


class Project(models.Model):
    name = models.TextField(unique=True)
    language = models.TextField()
    stored_rules = models.JSONField(default=dict)
    dictionary_name = models.TextField(blank=True)
    dictionary_address = models.TextField(blank=True)  # with {word} in it
    codebook_version = models.PositiveIntegerField(default=0)
    seed = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)

    @cached_property
    def rules(self) -> Rules:
        return Rules.model_validate(self.stored_rules)


class Member(models.Model):
    """Someone whose work a project can hold. Imported annotators and models have no account."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="memberships")
    name = models.TextField()
    role = models.TextField()
    is_model = models.BooleanField(default=False)
    is_removed = models.BooleanField(default=False)
    # Such a person may have seen an open round's judgements, and so cannot join it late.
    has_overseen = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_membership"),
            models.UniqueConstraint(fields=["project", "name"], name="one_member_of_a_name"),
        ]


class Invitation(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    token_hash = models.TextField(unique=True)
    role = models.TextField()
    seats = models.PositiveIntegerField()  # that are left
    expires_at = models.DateTimeField()


class Codebook(models.Model):
    """One version. Earlier ones never change, since judgements refer to them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="codebooks")
    version = models.PositiveIntegerField()
    text = models.TextField(blank=True)
    author = models.ForeignKey(Member, models.RESTRICT)
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_codebook_version")
        ]
