from django.db import models

from annotator.coding.models import Round


class StoredReport(models.Model):
    """Never changes, whatever happens to the judgements, the texts' names or the rules."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="reports")
    made_at = models.DateTimeField(auto_now_add=True)
    headline = models.JSONField()  # for lists, which need not read the rest
    content = models.JSONField()
    ratings = models.BinaryField()  # see items.py
