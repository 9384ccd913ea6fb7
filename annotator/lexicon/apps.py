from django.apps import AppConfig


class LexiconConfig(AppConfig):
    name = "annotator.lexicon"

    def ready(self) -> None:
        from annotator.lexicon.services import add_starter_domains
        from annotator.projects.services import project_created

        project_created.connect(add_starter_domains)
