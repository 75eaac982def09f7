"""The Game interface and its generic forms. No I/O."""
