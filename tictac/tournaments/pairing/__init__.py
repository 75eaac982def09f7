"""Who plays whom, and in which seats. All is pure, but for the child process of pairer.py."""
