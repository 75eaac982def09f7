"""The help of each OpenSpiel game: how to type a move, and what others can tell of its secrets."""

from tictac.openspiel import poker
from tictac.openspiel.chess_moves import ACTIONS_A_SQUARE

_MOVES = (
    "One of OpenSpiel's games. A move is a legal action's text or its number; any other move is"
    " answered with those that you have."
)
_CHESS = "You can also write moves such as Nf3, Ng1-f3, g1f3, 0-0 or e7e8q."
_REVEALED = "When the match ends, everybody can see all its moves and secrets."
_SHOWDOWN = "Others see your cards only at a showdown."
_SEALED = "Others can tell when you have moved, but not what you chose until all have."

_FOLDS = "That includes folded cards."
_ATTEMPTS = (
    "Others can tell how many of your tries hit a taken cell, though not where, because seq and"
    " the history count each try."
)
_NOTES = {
    "dark_chess": "Others can tell when you move a pawn, because the 50-move count starts again.",
    "dark_hex": _ATTEMPTS,
    "dark_hex_ir": _ATTEMPTS,
    "kriegspiel": "Others can tell how many illegal moves you try, though not which.",
    "kuhn_poker": _FOLDS,
    "leduc_poker": _FOLDS,
    "phantom_go": "Others can tell how many of your tries fail, though not where.",
    "phantom_ttt": _ATTEMPTS,
    "phantom_ttt_ir": _ATTEMPTS,
    "rbc": "Others can tell when the move that you tried was illegal.",
    "social_deduction": "Others see each vote as soon as it is cast.",
}

WITH_SECRETS = {
    *_NOTES,
    *poker.VIEWS,
    *("bargaining", "battleship", "blackjack", "bridge", "coin_game", "colored_trails"),
    *("coop_box_pushing", "coordinated_mp", "crazy_eights", "cribbage", "deep_sea"),
    *("dou_dizhu", "euchre", "first_sealed_auction", "gin_rummy", "go_fish", "hanabi", "hearts"),
    *("latent_ttt", "lewis_signaling", "liars_dice", "liars_dice_ir", "oh_hell", "sheriff"),
    *("skat", "solitaire", "spades", "tiny_bridge_2p", "tiny_bridge_4p"),
    *("tiny_hanabi", "trade_comm"),
}
"""The games that OpenSpiel lists as having imperfect information."""


def help_for(game: str, kind: str) -> str:
    sentences = [_MOVES]
    if game in ACTIONS_A_SQUARE:
        sentences.append(_CHESS)
    if game == "goofspiel":
        sentences.append("To bid a 4, type bid:4. A bare 4 is the number of the action Bid: 5.")
    if kind == "rounds":
        sentences.append(_SEALED)
    if game in WITH_SECRETS:
        sentences.append(_SHOWDOWN if game in poker.VIEWS else _REVEALED)
    if game in _NOTES:
        sentences.append(_NOTES[game])
    return " ".join(sentences)
