import random

from tictac.system.environment import REAL


def test_secrets_come_from_the_operating_system_by_default():
    assert isinstance(REAL.random, random.SystemRandom)
