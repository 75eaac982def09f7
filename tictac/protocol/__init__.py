"""The CMD protocol: bytes to commands, and values to text. No I/O."""
