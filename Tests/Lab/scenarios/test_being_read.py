"""Other stacks read our ID."""

import pytest

from rig.radio import Radio
from rig.visitor import Visitor, read_id


async def test_bumble_reads_our_id_at_any_mtu(laptop, air):
    await laptop.start_nigh(fast=False)
    for mtu in (23, 185):
        visitor = Visitor(air)
        visitor.stack.gatt_server.max_mtu = mtu
        node = await visitor.connect()
        assert await node.request_mtu(mtu) == mtu
        assert await read_id(node) == await laptop.nigh.identifier()
        assert node.connection.att_mtu == mtu
        await node.connection.disconnect()


@pytest.mark.parametrize("mtu", [23, 185])
async def test_bleak_reads_our_id_from_a_second_adapter(laptop, air, mtu):
    laptop.radio.att_mtu = mtu
    # BlueZ 5.66 would otherwise read over an extra channel, which has an MTU of its own.
    await laptop.run("sed -i 's/^#Channels.*/Channels = 1/' /etc/bluetooth/main.conf; systemctl restart bluetooth")
    await laptop.run("nighctl start")
    await laptop.nigh.call("StopDetecting")
    await laptop.advertises()
    reader = Radio(air, "00:AA:00:00:01:00", extended=True)
    laptop.plug_in(reader)

    output = await laptop.run("python3 /lab/guest/read_with_bleak.py hci1")
    assert output == f"{await laptop.nigh.identifier()} at MTU {mtu}"
    # The reader may try again, but never because our side dropped it.
    assert {link.closed_by for link in air.links()} <= {reader, None}
