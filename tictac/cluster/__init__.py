"""Links between nodes, membership, and finding things across them."""
