"""What a psocket keeps for its client, and the ways in which clients reach one."""
