from annotator.projects.api import projects, team

__all__ = ["projects", "team"]
