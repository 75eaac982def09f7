"""What an operator does to a whole data folder: back it up, restore it, or transfer it."""
