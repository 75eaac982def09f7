"""One match as pure functions: its state, its events, the referee and the renderer. No I/O."""
