"""What a psocket keeps for its client: queues, subscriptions and rate limits."""
