"""Fuzz one target: `python -m fuzz.run lines|links|headers [libFuzzer's flags]`.

An input that fails is saved in fuzz/found/, where the tests pick it up.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["tictac.protocol", "tictac.cluster", "tictac.commands", "tictac.transport"]
):
    from fuzz import targets

HERE = Path(__file__).parent


def main(target: str = "", *flags: str) -> None:
    if target not in targets.TARGETS:
        sys.exit(__doc__)
    corpus, found = HERE / "corpus" / target, HERE / "found"
    corpus.mkdir(parents=True, exist_ok=True)
    found.mkdir(exist_ok=True)
    for number, seed in enumerate(targets.seeds(target)):
        (corpus / f"seed-{number}").write_bytes(seed)
    usual = [f"-artifact_prefix={found / target}-", "-max_len=9000", "-timeout=10"]
    atheris.Setup([sys.argv[0], str(corpus), *usual, *flags], targets.TARGETS[target])
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
