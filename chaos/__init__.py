"""Plays every game on three nodes under seeded faults, and checks what the clients were told."""
