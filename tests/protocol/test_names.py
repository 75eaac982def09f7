import secrets

import pytest

from tictac.protocol.names import TOKEN_BYTES, fold, is_match_id, is_name, match_id, player_id


@pytest.mark.parametrize("name", ["a", "7", "a_b-c.d", "Зоя", "李", "हिन्दी", "e\u0301", "語" * 24])
def test_names(name):
    assert is_name(name)


@pytest.mark.parametrize(
    "name", ["", "a" * 25, "-", ".a", "\u0301a", "a,b", "a:b", "a=b", 'a"', "a😀", "a\u202e", "a\n"]
)
def test_not_names(name):
    assert not is_name(name)


@pytest.mark.parametrize(
    ("one", "other"),
    [("ANA", "ana"), ("\uff21na", "ana"), ("é", "E\u0301"), ("Straße", "STRASSE"), ("ﬁn", "Fin")],
)
def test_names_that_are_the_same(one, other):
    assert fold(one) == fold(other)


def test_a_player_id_needs_both_the_token_and_the_name():
    token = secrets.token_hex(TOKEN_BYTES)
    assert player_id(token, "Ana") == player_id(token, "ana")
    assert player_id(token, "ana") not in (
        player_id(token, "bob"),
        player_id(secrets.token_hex(TOKEN_BYTES), "ana"),
    )


def test_match_ids_are_short_and_never_reused():
    ids = {match_id("bcdfghjk", count) for count in range(5000)}
    assert len(ids) == 5000
    assert all(is_match_id(it) and it.isalnum() and it.islower() and len(it) <= 11 for it in ids)
