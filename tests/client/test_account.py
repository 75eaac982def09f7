import pytest

from tests.client.support import next_event
from tests.support.club import PASSWORD
from tictac.client import (
    Client,
    Disconnected,
    Reconnected,
    Refused,
    UnencryptedPasswordWarning,
    dialling,
)


async def test_it_registers_in_a_match_and_a_second_device_gets_the_seat(embed, connect):
    node = embed()
    ana = await connect("ana", node)
    match = (await ana.new()).match
    await ana.account.register("two  spaces", device="desk")
    phone = await connect("ana", node, password="two  spaces", device="phone")
    assert (phone.id, phone.account.exists, phone.states[match].seat) == (ana.id, True, 0)
    devices = {it.label: it for it in (await ana.account.info()).devices}
    assert {label: it.current for label, it in devices.items()} == {"desk": True, "phone": False}

    await ana.account.log_out(devices["phone"].id)
    with pytest.raises(Disconnected) as caught:
        await next_event(phone, Reconnected)
    assert caught.value.code == "revoked"


@pytest.mark.parametrize("fault", ["cut before", "cut after", "unavailable"])
async def test_a_registration_whose_answer_is_lost_ends_in_one_account(
    embed, connect, faulty, fault
):
    line = faulty(embed())
    ana = await connect("ana", opener=line)
    match, guest = (await ana.new()).match, ana.id
    line.faults["REG"] = fault
    await ana.account.register(PASSWORD)
    assert (ana.account.exists, ana.id) == (True, guest)
    assert (await ana.resign(match)).finished


async def test_a_wrong_password_is_refused_and_a_changed_one_works(embed, connect):
    node = embed()
    ana = await connect("ana", node)
    await ana.account.register(PASSWORD)
    await ana.account.change_password(PASSWORD, "battery-staple")
    with pytest.raises(Refused) as caught:
        await connect("ana", node, password=PASSWORD)
    assert caught.value.code == "bad_login"
    await (await connect("ana", node, password="battery-staple")).account.delete("battery-staple")
    assert not (await connect("ana", node)).account.exists


async def test_a_bot_registers_and_resumes_with_its_token(embed, connect):
    node = embed()
    bot = await connect("deep", node)
    await bot.account.register_bot()
    assert (await (await connect("deep", node, token=bot.token)).account.info()).bot


@pytest.mark.filterwarnings("error::tictac.client.UnencryptedPasswordWarning")
async def test_it_warns_before_a_password_leaves_the_machine_unencrypted(
    embed, connect, monkeypatch
):
    node = embed()
    ana = await connect("ana", node)
    monkeypatch.setattr(dialling, "names_this_machine", lambda host: False)
    with pytest.raises(UnencryptedPasswordWarning):
        await ana.account.register(PASSWORD)
    with pytest.raises(UnencryptedPasswordWarning):
        await Client.connect("ana", f"127.0.0.1:{node.port}", password=PASSWORD)
    assert not node.node.parts.club.records.exist
