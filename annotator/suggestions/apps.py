from django.apps import AppConfig


class SuggestionsConfig(AppConfig):
    name = "annotator.suggestions"

    def ready(self) -> None:
        from annotator.corpus.services import tokens_changed
        from annotator.suggestions.services import queue_suggestions

        tokens_changed.connect(queue_suggestions)
