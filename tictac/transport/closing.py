"""Closing a transport that the other end may have closed or reset already."""

import asyncio


def close(transport: asyncio.BaseTransport) -> None:
    """Close it unless it is closing. A second close breaks asyncio's TLS transport."""
    if not transport.is_closing():
        transport.close()


def end_output(transport: asyncio.Transport) -> None:
    """Close our side, so that the client can still read it all. TLS and WebSocket close both."""
    if transport.is_closing() or not transport.can_write_eof():
        close(transport)
        return
    try:
        transport.write_eof()
    except OSError:  # The client has reset the connection, and the loop has not yet noticed.
        transport.abort()
