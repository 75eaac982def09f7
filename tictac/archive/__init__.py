"""The archive: members' finished matches, kept in the records with their logs."""
