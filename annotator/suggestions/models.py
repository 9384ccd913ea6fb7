from django.db import models

from annotator.corpus.models import Tokenisation


class Suggestions(models.Model):
    """A model's view of a stretch of sentences. Never a judgement, and never exported."""

    tokenisation = models.ForeignKey(Tokenisation, models.CASCADE, related_name="suggestions")
    model = models.TextField()
    first_token = models.PositiveIntegerField()
    mrw = models.JSONField()  # for each token from there on, the probability
    labels = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["tokenisation", "first_token"], name="one_suggestion")
        ]
