"""Peers that offer HID over GATT."""

from bumble import device, gatt, hci

from . import scheme
from .air import Air
from .peers import READ, Device, TaggedPeer

# Report descriptors: three buttons and two axes; eight modifiers and one key.
_MOUSE = bytes.fromhex(
    "05010902a1010901a100 05091901290315002501950375018102 950175058101 0501093009311581257f750895028106 c0c0"
)
_KEYBOARD = bytes.fromhex("05010906a101 050719e029e715002501750195088102 1900296515002565750895018100 c0")


def _hid_service(report_map: bytes) -> gatt.Service:
    notify = READ | gatt.Characteristic.Properties.NOTIFY
    is_input_report = gatt.Descriptor("2908", "READABLE", b"\x00\x01")
    return gatt.Service(
        "1812",
        [
            gatt.Characteristic("2A4A", READ, "READABLE", b"\x11\x01\x00\x02"),
            gatt.Characteristic("2A4B", READ, "READABLE", report_map),
            gatt.Characteristic("2A4D", notify, "READABLE", bytes(3), [is_input_report]),
        ],
    )


class Mouse(Device):
    def __init__(self, air: Air) -> None:
        super().__init__(air, interval_ms=50)
        self.advert = scheme.LE_ONLY_FLAGS + scheme.field(0x03, b"\x12\x18")
        self.stack.add_service(_hid_service(_MOUSE))

    def on_link(self, connection: device.Connection) -> None:
        """It has one owner, so it stops advertising."""

    def call_only(self, owner: str) -> None:
        """From now on it sends directed adverts, which a laptop cannot hear during discovery."""
        self.advertising_type = device.AdvertisingType.DIRECTED_CONNECTABLE_LOW_DUTY
        self.target = hci.Address(owner, hci.Address.PUBLIC_DEVICE_ADDRESS)


class Keyboard(TaggedPeer):
    """Looks like a Nigh node, in the hope of being connected to and taken for a keyboard."""

    def __init__(self, air: Air, asks_to_pair: bool = False) -> None:
        super().__init__(air, flags=scheme.TagFlags.PROVES)
        self.asks_to_pair = asks_to_pair
        self.stack.add_service(_hid_service(_KEYBOARD))

    def on_link(self, connection: device.Connection) -> None:
        super().on_link(connection)
        if self.asks_to_pair:
            connection.request_pairing()
