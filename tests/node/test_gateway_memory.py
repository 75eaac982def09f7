from tictac.node import gateway_memory
from tictac.node.gateway_memory import GatewayMemory
from tictac.store.base import StoreError
from tictac.store.memory import MemoryStore


async def restart(store, *texts, node="a", port=4242):
    """What a gateway gets back in one run of its node, in which it then remembers `texts`."""
    memory = GatewayMemory(store, node, "goldchase", port)
    found = await memory.open()
    for text in texts:
        memory.remember(text)
    await memory.close()
    return found


async def test_the_last_text_comes_back_to_the_same_node_and_port_only():
    store = MemoryStore()
    assert await restart(store, "first", "second", node="ab") == ""
    assert await restart(store, node="a") == await restart(store, node="ab", port=1) == ""
    assert await restart(store, "", node="ab") == "second"
    assert await restart(store, node="ab") == ""


async def test_a_write_that_fails_is_tried_again(monkeypatch):
    class FailingOnce(MemoryStore):
        failed = False

        async def note_failure(self, match, cause):
            if not self.failed:
                self.failed = True
                raise StoreError("The test store is failing on purpose.")
            await super().note_failure(match, cause)

    monkeypatch.setattr(gateway_memory, "PAUSE", 0)
    await restart(store := FailingOnce(), "kept")
    assert await restart(store) == "kept"
