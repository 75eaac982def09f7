"""Failures that an operator can mend."""


class OperatorError(Exception):
    """Shown as one plain sentence, with no traceback."""
