"""The Game interface, and the view types that every client can draw. No I/O."""
