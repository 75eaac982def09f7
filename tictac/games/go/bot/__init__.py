"""The bots of go. They run in a worker process, where they may time themselves."""
