from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "annotator.projects"

    def ready(self) -> None:
        from annotator.accounts.services import first_account_made
        from annotator.projects.services import adopt_projects

        first_account_made.connect(adopt_projects)
