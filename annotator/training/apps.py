from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "annotator.training"

    def ready(self) -> None:
        from annotator.projects.services import member_joined

        member_joined.connect(_admit)


def _admit(**signal: object) -> None:
    from annotator.training.services import admit_trainee  # it brings SciPy, which is slow

    admit_trainee(**signal)  # type: ignore[arg-type]
