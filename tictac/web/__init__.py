"""HTTP and WebSocket on the client port, and the browser client."""
