from annotator.corpus.models import Document
from annotator.jobs import services as jobs

LANGUAGE = "en"  # the model's. It is never applied to another.


def queue_suggestions(documents: list[Document], **signal: object) -> None:
    project = documents[0].project
    if project.language == LANGUAGE:
        subjects = [document.pk for document in documents]
        jobs.cancel(project.jobs.filter(kind="suggest", subject__in=subjects))
        jobs.enqueue(project, "suggest", subjects)
