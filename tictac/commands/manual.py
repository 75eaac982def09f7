"""HLP: explaining a command or a game."""

from dataclasses import dataclass

from tictac.cluster.catalogue import Catalogue, family
from tictac.cluster.handshake import GameDescription
from tictac.cluster.messages import Call
from tictac.commands.tournament_parser import FORMS
from tictac.drawing.words import wrap
from tictac.protocol.arguments import Arguments
from tictac.protocol.club.moderation import ShowClub
from tictac.protocol.club_info import ClubInfo
from tictac.protocol.commands import Help
from tictac.protocol.terms import OPTIONS, QUEUE_OPTIONS, RATED
from tictac.protocol.text import Mode, to_comments, to_json, to_word
from tictac.protocol.verbs import VerbTable, by_word
from tictac.rules.refusal import Refusal

CLUB = "club"
WALKTHROUGH = (
    "CON ana logs you in as ana.",
    "MOD 1 board draws the board for you.",
    "NEW 2 creates a tic-tac-toe match and shows its gameid.",
    "A friend finds it with LSG 1, then joins with ACC 2 gameid or watches with OBS 2 gameid.",
    "Alone, BOT 3 . seats a bot.",
    "PLA 4 . 5 takes cell 5 of 1-9; the dot stands for your latest match.",
    "OFR 5 . draw and OFR 5 . takeback make offers, and DEC 5 . declines one.",
    "NEW 2 clock.bank=300 clock.increment=3 is a match at 5+3; HLP 1 NEW has more options.",
    "LOB 1 follows the matches and who is online, and MSG 1 lobby hi talks there.",
    "MYM 1 lists your own matches.",
    "TRN 1 list lists the tournaments, and HLP 1 TRN says how to enter or hold one.",
    "HLP 1 club says how to get an account, which keeps your name.",
    "Members play with match.rated=yes; PRF 1 is your profile, and TOP 1 chess a leaderboard.",
    "BYE resigns everything and leaves. To keep your seats in slow matches, close the connection.",
    "The word after a command is any id that you like, and comes back in the reply.",
)
OPTION_HELP = {
    "clock.move": "the seconds for each move; the same as clock.",
    "clock.bank": "each player's seconds for the whole match.",
    "clock.increment": "the seconds that each move adds to the bank.",
    "clock.periods": "overtime after the bank; 5x30 is five periods of 30 seconds.",
    "match.slow": "yes for a match over days, in which you may disconnect between moves.",
    "match.chat": "separate keeps observers' chat from the players until the end.",
    "match.seat": "your seat, from 0, or random.",
    "match.for": "the names of those whom you challenge, with commas between them.",
    "match.expires": "the seconds for which the match waits for its players.",
    RATED: "yes for a match that counts for ratings. Every player needs an account.",
}
VERB_OPTIONS = {"NEW": OPTIONS, "QUE": QUEUE_OPTIONS}
"""The dotted options that HLP explains with each verb."""
TOURNAMENT_ACTIONS = {
    "new": "makes a tournament, which you organise. It answers with the TID.",
    "list": "lists the tournaments, newest first.",
    "show": "shows the standings and the matches.",
    "join": "enters you, or brings you back. The server seats you in each round.",
    "leave": "withdraws you.",
    "start": "starts your tournament, or its next round.",
    "remove": "takes an entrant out of your tournament.",
    "result": "corrects a result. MATCH is its id or its number.",
    "end": "ends your tournament now.",
    "export": "gives the results as a file.",
    "fault": "lets a program say why it fails.",
}
TOURNAMENT_OPTIONS = {
    "rounds": "a Swiss's rounds, or how often each pair meets in a round robin.",
    "name": 'a title, such as name="Club night".',
    "start": "the seconds until it starts, or a time such as 2027-01-31T19:30+01:00.",
    "pause": "the seconds between rounds.",
    "late": "no to take no entries after the start.",
    "seats": "the players at each table.",
    "tiebreak": "buchholz or sonneborn, whichever is to count first.",
    "replays": "how often a knockout's drawn match is played again; 2 by default.",
    "private": "yes for a tournament that takes a code to see or enter.",
    "tables": "the most matches at once.",
    "cutoff": "the seconds after which a match is drawn.",
    "patience": "the seconds for which a match waits for a program that is not connected.",
    "pace": "free to start a round robin's matches as soon as their players are free.",
    "lots": "a number that fixes the order of the entrants.",
    "seed": "a number that fixes deals and dice. Only tictac arena's own server takes it.",
}


def parse_help(arguments: Arguments) -> Help | ShowClub:
    topic = " ".join(arguments.words)
    return ShowClub() if topic.lower() == CLUB else Help(topic)


@dataclass
class HelpHandlers:
    """Handles HLP."""

    verbs: VerbTable
    catalogue: Catalogue
    club: ClubInfo

    def show_club(self, call: Call, _: ShowClub) -> str:
        """A game that is called club is explained too."""
        lines, mode = [*self.club.greeting(), *self.club.policy()], call.caller.mode
        if (game := self.catalogue.get(CLUB)) is not None:
            lines += _about_game(game)
        if mode == "json":
            return to_json({"text": " ".join(lines), "club": self.club})
        return _write(mode, lines, self.club.fields())

    def explain(self, call: Call, command: Help) -> str | Refusal:
        verbs, topic = by_word(self.verbs), command.topic.lower()
        if not topic:
            more = f"HLP 1 NEW explains one of {', '.join(verbs)}."
            policy = [] if self.club.guests else self.club.policy()
            lines = [*self.club.greeting(), *policy, *WALKTHROUGH, more]
        elif (verb := verbs.get(topic.upper())) is not None:
            options = [f"Option {it}: {OPTION_HELP[it]}" for it in VERB_OPTIONS.get(verb.word, ())]
            lines = [f"{verb.usage}:", verb.help, *options]
            lines += _about_tournaments() if verb.word == "TRN" else []
        elif (game := self.catalogue.get(topic)) is not None:
            lines = _about_game(game)
        elif members := [name for name in self.catalogue if family(name) == topic]:
            lines = [
                f"GMS 1 {topic} lists this family's {len(members)} games.",
                f"HLP 1 {members[0]} explains one, and NEW 1 {members[0]} starts it.",
            ]
        else:
            return Refusal(f"Ask about a game, or one of {', '.join(verbs)}.", "bad_argument")
        if call.caller.mode == "json":
            return to_json({"text": " ".join(lines)})
        return _write(call.caller.mode, lines)


def _about_tournaments() -> list[str]:
    return [
        *(f"TRN id {action} {form} {TOURNAMENT_ACTIONS[action]}" for action, form in FORMS.items()),
        "Such as: TRN 1 new chess format=swiss rounds=5 clock.bank=300 pause=60",
        "Besides the clocks, match.rated and the game's options, as in HLP 1 NEW, new takes these.",
        *(f"Option {key}: {meaning}" for key, meaning in TOURNAMENT_OPTIONS.items()),
    ]


def _about_game(game: GameDescription) -> list[str]:
    options = [f"Option {key}: {meaning}" for key, meaning in game.options.items()]
    if roles := ", ".join(role.replace(" ", "-") for role in game.roles):
        options.append(f"Option match.role, also of ACC: your role, one of {roles}.")
    return [f"NEW 1 {game.name} starts {game.title}.", game.help, *options]


def _write(mode: Mode, lines: list[str], fields: str = "") -> str:
    if mode == "board":
        wrapped = [part for line in lines[1:] for part in wrap(line)]
        return f"text={to_word(lines[0])}{fields}{to_comments(wrapped)}"
    return f"text={to_word(' '.join(lines))}{fields}"
