"""The error for problems that an operator can fix."""


class OperatorError(Exception):
    """Shown as one plain sentence, with no traceback."""
