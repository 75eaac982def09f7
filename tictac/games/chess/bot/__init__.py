"""The chess bots. They run in a worker process, where they may time themselves."""
