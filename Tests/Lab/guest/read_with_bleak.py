"""Find a node and print its ID and the link's MTU. Usage: read_with_bleak.py ADAPTER"""

import asyncio
import sys

from bleak import BleakClient, BleakScanner
from bleak.backends.device import BLEDevice
from bleak.exc import BleakError

SERVICE = "8c422626-0c6e-4b86-8ec7-9147b233d97e"
ID_CHARACTERISTIC = "a05f9df4-9d54-4600-9224-983b75b9d154"
WRITE_HEADER = 3


async def find_node(adapter: str) -> BLEDevice:
    while True:
        try:
            if node := await BleakScanner.find_device_by_filter(
                lambda _, advert: SERVICE in advert.service_uuids, bluez={"adapter": adapter}
            ):
                return node
        except BleakError:  # the adapter is still coming up
            await asyncio.sleep(0.5)


async def connect(adapter: str) -> BleakClient:
    """A busy bluetoothd may see its own socket connect before the kernel's news of the link. It then never signals
    Connected, and bleak hangs up before it has asked the node for anything. That alone is tried again."""
    while True:
        client = BleakClient(await find_node(adapter), timeout=45)
        try:
            await client.connect()
            return client
        except BleakError as error:
            if "failed to discover services, device disconnected" not in str(error):
                raise
            print("bleak hung up", file=sys.stderr)


async def main(adapter: str) -> None:
    client = await connect(adapter)
    characteristic = client.services.get_characteristic(ID_CHARACTERISTIC)
    assert characteristic
    value = await client.read_gatt_char(characteristic)
    print(value.decode(), "at MTU", characteristic.max_write_without_response_size + WRITE_HEADER)
    await client.disconnect()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
