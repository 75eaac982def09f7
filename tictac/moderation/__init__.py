"""Moderation: bans, mutes, invitations, reset links, reports, blocks, and the log of it all."""
