from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "annotator.projects"

    def ready(self) -> None:
        from annotator.accounts.services import first_account_made, reset_link_made
        from annotator.projects.audit import record_reset_link
        from annotator.projects.services import adopt_projects

        first_account_made.connect(adopt_projects)
        reset_link_made.connect(record_reset_link)
