"""The verb table: one row for each command. protocol/verbs.py explains the columns.

The node gives it to the parser, the psockets, the pcomandos and the match actors. HLP lists the
verbs in this order.
"""

import inspect
from collections.abc import Callable
from typing import Any

from tictac.commands import (
    accounts,
    archive,
    chat,
    create,
    lists,
    lobby,
    manual,
    moderation,
    notifications,
    offers,
    own_matches,
    play,
    position,
    ratings,
    seats,
    session,
    tournaments,
    watch,
)
from tictac.protocol import commands as cmd
from tictac.protocol.club.moderation import ShowClub
from tictac.protocol.verbs import Verb, VerbTable

# The formatter would give each column a line of its own, and the table would no longer fit a page.
# fmt: off
_ROWS = [
    Verb(cmd.Connect, "own node", accounts.AccountHandlers.connect,
         "CON name [token=T | password=P]",
         "Log in. With the token from an earlier reply, resume.",
         cost="heavy", needs_login=False, open_to="everybody", fill=accounts.fill_connect),
    Verb(cmd.Register, "own node", accounts.AccountHandlers.register,
         "REG id password=P [invite=C]", "Make your name an account. You keep your seats.",
         accounts.parse_register, cost="heavy", needs=type, open_to="everybody",
         fill=accounts.fill_register),
    Verb(cmd.ChangePassword, "own node", accounts.AccountHandlers.change_password,
         "PWD id old=P new=P", "Change your password, and log your other devices out.",
         accounts.parse_password, cost="heavy", open_to="members", fill=accounts.fill_password),
    Verb(cmd.ShowAccount, "own node", accounts.AccountHandlers.show,
         accounts.ACT_USAGE,
         "Show your account and its devices, log one out, get all your data, or delete it.",
         accounts.parse_account, cost="heavy", open_to="members"),
    Verb(cmd.LogOutDevice, "own node", accounts.AccountHandlers.log_out,
         cost="heavy", open_to="members", word="ACT"),
    Verb(cmd.DeleteAccount, "own node", accounts.AccountHandlers.delete,
         cost="heavy", open_to="members", word="ACT", fill=accounts.fill_delete),
    Verb(cmd.ListMatches, "any node", lists.ListHandlers.matches,
         "LSG id [game=G] [status=waiting|playing|open] [limit=N] [after=C]",
         "List matches, those with a free seat first.", lists.parse_matches, cost="heavy"),
    Verb(cmd.ListOwnMatches, "own node", own_matches.OwnMatchesHandlers.list_own,
         "MYM id [limit=N]", "List your matches, those at your turn first, and challenges to you.",
         own_matches.parse, cost="heavy"),
    Verb(cmd.FollowLobby, "own node", lobby.LobbyHandlers.follow,
         "LOB id [off]", "List the matches and who is online, and then get changes and chat.",
         lobby.parse_follow, cost="heavy"),
    Verb(cmd.New, "new host", create.CreateHandlers.new,
         "NEW id [game] [clock=SECONDS] [grace=SECONDS] [private=yes] [option=value]",
         "Create a match and take a seat in it.", create.parse_new, joins="seat",
         needs=create.needs_terms),
    Verb(cmd.Accept, "match", seats.accept,
         "ACC id gameid [code=C]", "Take a seat in a match.", seats.parse_accept, joins="seat"),
    Verb(cmd.Queue, "any node", create.CreateHandlers.queue,
         "QUE id [game] [clock.bank=SECONDS] [clock.increment=SECONDS]",
         "Quick match: play with the next people who ask for that game and clock.",
         create.parse_queue, joins="seat", needs=create.needs_terms),
    Verb(cmd.SeatBot, "match", seats.seat_bot,
         "BOT id gameid [level=random|strong]", "Seat a bot in your match.", seats.parse_bot,
         needs=seats.needs_levels),
    Verb(cmd.Rematch, "match", create.rematch,
         "REM id gameid [match.seat=swap]", "Offer or accept a rematch of a finished match.",
         create.parse_rematch, cost="chat", joins="seat", needs=create.needs_terms),
    Verb(cmd.MakeOffer, "match", offers.offer,
         "OFR id gameid draw|takeback", "Offer a draw or a takeback, or agree to it.",
         offers.parse_offer, cost="chat", needs=type),
    Verb(cmd.Decline, "match", offers.decline,
         "DEC id gameid", "Decline or withdraw an offer, a challenge or a rematch.",
         cost="chat", needs=type),
    Verb(cmd.ExportRecord, "match", watch.export,
         "REC id gameid [code=C]", "Get a finished match as a file, such as PGN or SGF.",
         watch.parse_export, cost="heavy", needs=type),
    Verb(cmd.History, "match", watch.history,
         "HIS id gameid [code=C] [limit=N] [after=C] [times=yes]", "List a match's changes.",
         watch.parse_history, cost="heavy"),
    Verb(cmd.Begin, "match", seats.begin, "BGN id gameid", "Start your match before it is full."),
    Verb(cmd.Play, "match", play.play,
         "PLA id gameid move [key=K]", "Make a move. The move resign leaves the match.",
         play.parse_play, overlaps=True),
    Verb(cmd.Observe, "match", watch.observe,
         "OBS id gameid [code=C]", "Watch a match.", watch.parse_observe, joins="audience"),
    Verb(cmd.ShowPosition, "match", position.show,
         "POS id gameid [code=C]", "Get an open game's own state, for a bot that has the rules.",
         position.parse_position, needs=type),
    Verb(cmd.Leave, "match", watch.leave, "LEA id gameid", "Stop watching."),
    Verb(cmd.Say, "match", chat.say,
         "MSG id gameid [to=NAME] text",
         "Talk to the others in a match, or to one. After LOB, the gameid may be lobby.",
         lobby.parse_say, cost="chat", open_to="unmuted"),
    Verb(cmd.SayInLobby, "own node", lobby.LobbyHandlers.say,
         cost="chat", open_to="unmuted", word="MSG"),
    Verb(cmd.SetMode, "psocket", session.set_mode,
         "MOD id text|json|board", "Choose how replies are written; board draws the game.",
         session.parse_mode, needs_login=False, open_to="everybody"),
    Verb(cmd.ListGames, "any node", lists.ListHandlers.games,
         "GMS id [family or game]", "List the games, or those of a family such as openspiel.",
         lists.parse_games),
    Verb(cmd.ListPlayers, "any node", lists.ListHandlers.players,
         "WHO id [limit=N] [after=C]", "List the players who are connected.",
         lists.parse_players, cost="heavy"),
    Verb(cmd.ListNodes, "any node", lists.ListHandlers.nodes,
         "STA id", "List the nodes and their loads.", cost="heavy"),
    Verb(cmd.Help, "any node", manual.HelpHandlers.explain,
         "HLP id [verb or game]", "Explain a command or a game. HLP 1 club describes this server.",
         manual.parse_help, needs_login=False, needs_id=False, open_to="everybody"),
    Verb(ShowClub, "own node", manual.HelpHandlers.show_club,
         needs_login=False, open_to="everybody", word="HLP"),
    Verb(cmd.Ping, "any node", session.ping, "PNG id", "Check the connection.",
         needs_login=False, open_to="everybody"),
    Verb(cmd.Bye, "psocket", session.bye,
         "BYE", "Resign every match and leave.", cost="free", needs_login=False, needs_id=False,
         open_to="everybody"),
    *tournaments.ROWS, *ratings.ROWS, *archive.ROWS, *moderation.ROWS, *notifications.ROWS,
    Verb(cmd.Attach, "match", session.attach),
    Verb(cmd.ApplyMode, "match", session.apply_mode),
    Verb(cmd.Quit, "match", session.quit_match),
]
# fmt: on

VERBS: VerbTable = {verb.command: verb for verb in _ROWS}


def pcomando_handlers(*owners: object) -> dict[type, Callable[..., Any]]:
    """The handlers that pcomandos run, by command.

    A handler that needs parts of the node is a method of a class that holds those parts. `owners`
    has one instance of each such class, and the handler is bound to it here.
    """
    methods = {it.__func__: it for o in owners for _, it in inspect.getmembers(o, inspect.ismethod)}
    rows = [verb for verb in _ROWS if verb.runs_on not in ("psocket", "match")]
    return {verb.command: methods.get(verb.handler, verb.handler) for verb in rows}
