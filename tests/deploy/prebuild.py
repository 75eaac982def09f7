"""Fills Docker's cache with the images of `make test-compose`, which then starts sooner."""

from tests.deploy.stack import Stack, find_compose

if __name__ == "__main__":
    stack = Stack(find_compose())
    try:
        stack.prepare("sqlite")
    finally:
        stack.remove()
