"""Plays any game, badly."""

import random


def move(state):
    return random.choice(state.actions)
