"""The pushed lobby: the cluster's matches and players, sent to subscribers, and their chat."""
