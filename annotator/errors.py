class UserError(Exception):
    """A problem that the user can put right. Its message is shown as it is, with no traceback."""


class ForbiddenError(UserError):
    """The request is sound, but this person may not make it."""


class TemporaryError(UserError):
    """Worth trying again later: the network or a folder may come back."""
