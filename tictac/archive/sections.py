"""Says which rows and columns of the records belong to a member's export.

A column is exported only if it is named here, so a new secret can't slip out. A test fails for a
table of the records, or a column of an exported one, that is not accounted for.
"""

from msgspec import Struct


class ExportSection(Struct, frozen=True):
    """The rows of `table` whose column `owner` has the member's id or, for `folded`, their name."""

    name: str
    table: str
    owner: str
    shown: str
    """Names of columns, with spaces between them. So are the next three."""
    times: str = ""
    """These are shown too, in seconds since 1970."""
    withheld: str = ""
    """Secrets, their hashes, other people's data, and what only repeats another column."""
    order: str = ""
    """Unique within a member's rows, and never a secret. Without it, they are few, and one page."""


SECTIONS = [
    ExportSection(
        "account", "tictac_accounts", "id", "id name bot moderator", "created",
        withheld="folded shape password",
    ),
    ExportSection(
        "sanctions", "tictac_sanctions", "folded", "banned muted", "since",
        withheld="name moderator reason forfeit_at",
    ),
    ExportSection(
        "reports", "tictac_reports", "account", "number name match text closed", "created",
        withheld="reporter guest source folded", order="number",
    ),
    ExportSection(
        "devices", "tictac_devices", "account", "id label", "created used", "token", order="id"
    ),
    ExportSection("addresses", "tictac_known_addresses", "account", "address", "used"),
    ExportSection("resetLinks", "tictac_resets", "account", "", "expires", withheld="secret maker"),
    ExportSection("blocks", "tictac_blocks", "account", "folded", order="folded"),
    ExportSection(
        "ratings", "tictac_ratings", "account", "game rating best games mu sigma",
        withheld="entry", order="game",
    ),
    ExportSection(
        "ratingChanges", "tictac_rating_changes", "account", "game games match before after", "at",
        order="game games",
    ),
    ExportSection("results", "tictac_tallies", "account", "game wins draws losses", order="game"),
    ExportSection(
        "achievements", "tictac_achievements", "account", "game title caption times", "first",
        order="game title",
    ),
    ExportSection(
        "pushSubscriptions", "tictac_push_subscriptions", "account", "device",
        withheld="endpoint p256dh auth", order="device",
    ),
    ExportSection(
        "noticeChannels", "tictac_chosen_channels", "account", "channel address", order="channel"
    ),
]  # fmt: skip
MATCHES = "matches"
"""The last section. It has the member's matches as ARC lists them."""
NOT_EXPORTED = {
    "tictac_archived": "The section `matches` lists them.",
    "tictac_archived_pieces": "They have the other players' secrets. HIS and REC show them.",
    "tictac_archive_lists": "An index of the matches.",
    "tictac_archive_entries": "An index of the matches.",
    "tictac_changes": "It only tells nodes which logins to check again.",
    "tictac_guesses": "Counts that last minutes, of what other people may have tried.",
    "tictac_club": "It is about no member.",
    "tictac_write_results": "It only recognises repeated requests.",
    "tictac_former_ids": "It is about deleted accounts.",
    "tictac_counted_matches": "It is about no member.",
    "tictac_leaderboards": "It is about no member.",
    "tictac_push_keys": "It is about no member.",
    "tictac_noticed_turns": "It only keeps a turn's notice from being sent twice.",
    "tictac_notice_counts": "Counts that last an hour, of notices that others have caused.",
    "tictac_moderation_log": "It is the moderators' own account of what they did.",
    "tictac_invitations": "It is about no member.",
    "tictac_tournaments": "TRN list mine=yes lists a member's, and TRN export gives each.",
    "tictac_entrants": "The same.",
    "tictac_pairings": "The same.",
}
"""All other tables, each with the reason."""
