"""Applies the updates that change a state without sending one: offers and presence."""

from msgspec.structs import replace

from tictac.protocol.forms import Offer, State


def with_offer(state: State, name: str, kind: str) -> State:
    """The state after a player has made an offer, or agreed to one that still needs others."""
    if (player := _id_of(state, name)) is None:
        return state
    offer = next((it for it in state.offers if it.offer == kind), Offer(kind, player))
    offer = replace(offer, agreed=list(dict.fromkeys([*offer.agreed, player])))
    return replace(state, offers=[*without_offer(state, kind).offers, offer])


def without_offer(state: State, kind: str) -> State:
    return replace(state, offers=[it for it in state.offers if it.offer != kind])


def with_presence(state: State, name: str, here: bool, left: float | None) -> State:
    if (player := _id_of(state, name)) is None:
        return state
    away = {it: seconds for it, seconds in state.away.items() if it != player}
    return replace(state, away=away if here else away | {player: left})


def _id_of(state: State, name: str) -> str | None:
    return next((player for player, it in state.players.items() if it == name), None)
