"""Access to the operating system: time, network, randomness, processes and logs."""
