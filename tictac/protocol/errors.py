"""Malformed input."""


class ProtocolError(Exception):
    """A line that is not a valid command. It is answered with `ERROR cmdid code sentence`."""

    def __init__(self, sentence: str, code: str = "bad_argument", cmdid: str = "-") -> None:
        super().__init__(sentence)
        self.sentence = sentence
        self.code = code
        self.cmdid = cmdid
