"""Format 1 of the records. Once released, this script never changes."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "1", None


def upgrade() -> None:
    op.create_table(
        "tictac_accounts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("shape", sa.Text(), nullable=False),
        sa.Column("password", sa.Text(), nullable=False),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("moderator", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("folded"),
        sa.UniqueConstraint("shape"),
    )
    op.create_table(
        "tictac_archived",
        sa.Column("position", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("summary", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("position"),
        sa.UniqueConstraint("id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tictac_changes",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number", "folded"),
    )
    op.create_table(
        "tictac_club",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("writes", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "tictac_counted_matches",
        sa.Column("match", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("match"),
    )
    op.create_table(
        "tictac_former_ids",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), server_default="", nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index(op.f("ix_tictac_former_ids_name"), "tictac_former_ids", ["name"], unique=False)
    op.create_table(
        "tictac_guesses",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index(op.f("ix_tictac_guesses_until"), "tictac_guesses", ["until"], unique=False)
    op.create_table(
        "tictac_invitations",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("uses", sa.Integer(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.Column("moderator", sa.Text(), server_default="", nullable=False),
        sa.Column("note", sa.Text(), server_default="", nullable=False),
        sa.PrimaryKeyConstraint("code"),
    )
    op.create_table(
        "tictac_leaderboards",
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("players", sa.BigInteger(), nullable=False),
        sa.Column("entries", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("game"),
    )
    op.create_table(
        "tictac_moderation_log",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("moderator", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_table(
        "tictac_push_keys",
        sa.Column("public", sa.Text(), nullable=False),
        sa.Column("private", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("public"),
    )
    op.create_table(
        "tictac_sanctions",
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("banned", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("muted", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("name", sa.Text(), server_default="", nullable=False),
        sa.Column("since", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("moderator", sa.Text(), server_default="", nullable=False),
        sa.Column("reason", sa.Text(), server_default="", nullable=False),
        sa.Column("forfeit_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("folded"),
    )
    op.create_index(
        op.f("ix_tictac_sanctions_forfeit_at"), "tictac_sanctions", ["forfeit_at"], unique=False
    )
    op.create_table(
        "tictac_write_results",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("result", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("key"),
    )
    op.create_table(
        "tictac_achievements",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("caption", sa.Text(), nullable=False),
        sa.Column("times", sa.BigInteger(), nullable=False),
        sa.Column("first", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "game", "title"),
    )
    op.create_table(
        "tictac_archive_lists",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("viewer", sa.Text(), nullable=True),
        sa.Column("player", sa.Text(), nullable=True),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["player"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["viewer"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
        sqlite_with_rowid=False,
    )
    op.create_index(
        op.f("ix_tictac_archive_lists_player"), "tictac_archive_lists", ["player"], unique=False
    )
    op.create_index(
        op.f("ix_tictac_archive_lists_viewer"), "tictac_archive_lists", ["viewer"], unique=False
    )
    op.create_table(
        "tictac_archived_pieces",
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("chapter", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("pieces", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["position"],
            ["tictac_archived.position"],
        ),
        sa.PrimaryKeyConstraint("position", "chapter", "number"),
    )
    op.create_table(
        "tictac_blocks",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "folded"),
    )
    op.create_table(
        "tictac_chosen_channels",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "channel"),
    )
    op.create_table(
        "tictac_devices",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("used", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "id"),
        sa.UniqueConstraint("token"),
    )
    op.create_table(
        "tictac_known_addresses",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("used", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "address"),
    )
    op.create_table(
        "tictac_notice_counts",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("sent", sa.Integer(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "kind"),
    )
    op.create_table(
        "tictac_noticed_turns",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("match", sa.Text(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("mark", sa.Text(), nullable=False),
        sa.Column("ticket", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "match"),
    )
    op.create_table(
        "tictac_rating_changes",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("games", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("match", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("before", sa.Integer(), nullable=False),
        sa.Column("after", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "game", "games"),
    )
    op.create_index(
        op.f("ix_tictac_rating_changes_match"), "tictac_rating_changes", ["match"], unique=False
    )
    op.create_table(
        "tictac_ratings",
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("entry", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("account", sa.Text(), nullable=True),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("rating", sa.Integer(), nullable=False),
        sa.Column("best", sa.Integer(), nullable=False),
        sa.Column("games", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("game", "entry"),
    )
    op.create_index("tictac_ratings_by_account", "tictac_ratings", ["account", "game"], unique=True)
    op.create_index(
        "tictac_ratings_in_order", "tictac_ratings", ["game", "rating", "entry"], unique=False
    )
    op.create_table(
        "tictac_reports",
        sa.Column("number", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("reporter", sa.Text(), nullable=False),
        sa.Column("account", sa.Text(), nullable=True),
        sa.Column("guest", sa.Boolean(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("match", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index(op.f("ix_tictac_reports_account"), "tictac_reports", ["account"], unique=False)
    op.create_index(
        "tictac_reports_by_status", "tictac_reports", ["closed", "number"], unique=False
    )
    op.create_table(
        "tictac_resets",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.Column("maker", sa.Text(), server_default="", nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account"),
    )
    op.create_table(
        "tictac_tallies",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("wins", sa.BigInteger(), nullable=False),
        sa.Column("draws", sa.BigInteger(), nullable=False),
        sa.Column("losses", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["tictac_accounts.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("account", "game"),
    )
    op.create_table(
        "tictac_archive_entries",
        sa.Column("list", sa.BigInteger(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["list"], ["tictac_archive_lists.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("list", "position"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "tictac_push_subscriptions",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("endpoint", sa.Text(), nullable=False),
        sa.Column("p256dh", sa.Text(), nullable=False),
        sa.Column("auth", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account", "device"],
            ["tictac_devices.account", "tictac_devices.id"],
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("account", "device"),
    )
    op.create_index(
        op.f("ix_tictac_push_subscriptions_auth"),
        "tictac_push_subscriptions",
        ["auth"],
        unique=False,
    )
    op.create_table(
        "tictac_tournaments",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("organiser", sa.Text(), nullable=False),
        sa.Column("folded", sa.Text(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("position"),
    )
    op.create_index(op.f("ix_tictac_tournaments_active"), "tictac_tournaments", ["active"])
    op.create_index(op.f("ix_tictac_tournaments_expires"), "tictac_tournaments", ["expires"])
    op.create_table(
        "tictac_entrants",
        sa.Column("tournament", sa.Text(), nullable=False),
        sa.Column("entry", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["tournament"], ["tictac_tournaments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tournament", "entry"),
    )
    op.create_index(op.f("ix_tictac_entrants_player"), "tictac_entrants", ["player"])
    op.create_table(
        "tictac_pairings",
        sa.Column("tournament", sa.Text(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("stamp", sa.BigInteger(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.Column("pgn", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["tournament"], ["tictac_tournaments.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("tournament", "number"),
    )
    op.create_index("tictac_pairings_by_stamp", "tictac_pairings", ["tournament", "stamp"])
