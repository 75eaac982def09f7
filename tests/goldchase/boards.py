"""A small map, and matches on it whose gold and players lie where a test wants them."""

from msgspec.structs import replace

from goldchase import maps
from goldchase.rules import GoldChase
from tictac import Joiner

# Offsets:  0- 8   ** ******
#           9-17   *       *
#          18-26   *       *
#          27-35   * ***** *
#          36-44   *       *
#          45-53   *********
#          54-62   *   *****    cut off
#          63-71   *********
YARD = maps.from_layout("3/2*.6*/*7.*/*7.*/*.5*.*/*7.*/9*/*3.5*/9*")
EXIT, POCKET = 2, 55
REAL, FOOL, FAR_FOOL = 14, 22, 40
START = 10

CORRIDOR = "1\n********\n*       \n********\n"
"""The text of a map file with one row of floor."""


class Arranged(GoldChase):
    """Every match is on the yard, with the creator on START."""

    def setup(self, setup):
        state = super().setup(replace(setup, options={**setup.options, "layout": YARD.layout()}))
        return replace(state, gold=(REAL, FOOL, FAR_FOOL), real=REAL)

    def join(self, state, seat, joiner):
        if not state.players:
            joiner = Joiner(joiner.name, {"at": str(START)})
        return super().join(state, seat, joiner)
