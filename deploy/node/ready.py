#!/usr/bin/env python3
"""The image's health check: succeeds if this container's node answers /readyz with 200.

It runs every few seconds, so it spares itself the import of an HTTP library.
"""

import os
import socket
import sys


def ask() -> str:
    connection = socket.create_connection(("127.0.0.1", int(os.environ["TICTAC_PORT"])), 4)
    if os.environ.get("TICTAC_TLS_CERT"):
        import ssl

        # The certificate names the public host, and nothing secret is sent.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        connection = context.wrap_socket(connection)
    with connection:
        connection.sendall(b"GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
        return connection.makefile(errors="replace").read(4096)


if __name__ == "__main__":
    try:
        answer = ask()
    except OSError as error:
        sys.exit(f"The node does not answer: {error}")
    print(answer.rpartition("\n\n")[2].strip())
    sys.exit(not answer.startswith("HTTP/1.1 200"))
