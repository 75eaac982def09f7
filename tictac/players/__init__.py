"""Who a player is: names that are unique in the cluster."""
