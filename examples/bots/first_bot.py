"""Plays any game, by taking the first move that it is offered."""


def move(state):
    return state.actions[0]
