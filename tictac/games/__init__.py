"""Games that come with the server."""
