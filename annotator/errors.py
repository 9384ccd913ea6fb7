class UserError(Exception):
    """A problem that the user can put right. Its message is shown as it is, with no traceback."""
