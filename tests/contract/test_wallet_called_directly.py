"""The wallet trusts no caller, not even one with the cluster's secret."""

import pytest

from rakeless.ledger.v1.ledger_pb2 import ApplyRequest
from rakeless.ledger.v1.ledger_pb2_grpc import LedgerServiceStub
from tests.support.ledger import Outbox, buy_in, rebuy, settle, terms, top_up


@pytest.fixture
async def room(server):
    cluster = server.running.process.cluster
    wallet = LedgerServiceStub(cluster.channel(server.address_of("wallet")))

    async def send(operations):
        return (await cluster.call(wallet.Apply, ApplyRequest(operations=operations))).outcomes

    room = Outbox(send)
    await room.grants(terms(10_000), buy_in("ada", "bob", amount=10_000))
    return room


async def test_a_wrong_buy_in_is_refused(room):
    assert "not 9999" in (await room.refusal_of(buy_in("cy", amount=9_999))).message


async def test_a_rebuy_with_chips_left_is_refused(room):
    await room.grants(settle(ada=-9_999, bob=9_999))
    assert "1 chips left" in (await room.refusal_of(rebuy("ada", 10_000))).message


async def test_a_second_top_up_is_refused(room):
    bust = settle(ada=-10_000, bob=10_000)
    await room.grants(bust, top_up("ada"), rebuy("ada", 10_000), bust)
    assert "already had" in (await room.refusal_of(top_up("ada"))).message


@pytest.mark.parametrize("won", [99, 101])
async def test_a_settlement_that_is_off_by_one_is_refused(room, won):
    assert "must sum to zero" in (await room.refusal_of(settle(ada=-100, bob=won))).message
