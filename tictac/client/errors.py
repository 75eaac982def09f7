"""The two ways in which a command fails, and a warning."""


class Refused(Exception):
    """The server said no. `code` is the protocol's error code; `reason` is for a person."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return self.reason


class Disconnected(ConnectionError):
    """The client has no connection, and will make no other.

    `code` is `unreachable`, `lost`, `closed` (by the caller), or the server's reason for closing,
    such as `replaced`, `name_taken`, `revoked` or `banned`.
    """

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason

    def __reduce__(self) -> tuple[type["Disconnected"], tuple[str, str]]:
        return Disconnected, (self.code, self.reason)


class UnencryptedPasswordWarning(UserWarning):
    """A password is about to go to another machine without TLS. Make it an error to stop that."""
