"""A phone that connects to the laptop."""

from bumble import att, device, hci
from bumble.core import UUID

from . import scheme
from .air import Air
from .peers import Phone
from .waiting import PATIENCE, until


class Visitor(Phone):
    """It does not advertise unless it is told to arrive."""

    def __init__(self, air: Air) -> None:
        super().__init__(air)
        self.prompts = 0
        """How often it would have shown a pairing dialog."""

    def on_link(self, connection: device.Connection) -> None:
        connection.on("security_request", self._prompt)

    async def find_node(self) -> hci.Address:
        """Scan for the general UUID."""
        await self.switch_on()
        found: list[hci.Address] = []

        def look(advert: device.Advertisement) -> None:
            if advert.is_connectable and scheme.GENERAL_UUID in bytes(advert.data):
                found.append(advert.address)

        self.stack.on("advertisement", look)
        await self.stack.start_scanning(active=False)
        await until("the visitor hears a node", lambda: found)
        await self.stack.stop_scanning()
        self.stack.remove_listener("advertisement", look)
        return found[0]

    async def connect(self) -> device.Peer:
        interval = device.ConnectionParametersPreferences(connection_interval_min=30, connection_interval_max=30)
        connection = await self.stack.connect(
            await self.find_node(), connection_parameters_preferences={hci.Phy.LE_1M: interval}, timeout=PATIENCE
        )
        return device.Peer(connection)

    def _prompt(self, _requirements: int) -> None:
        self.prompts += 1


async def read_id(node: device.Peer) -> str:
    """As the iOS library reads it: from the service's first characteristic."""
    (service,) = await node.discover_service(scheme.SERVICE)
    first, *_ = await node.discover_characteristics(service=service)
    assert first.uuid == UUID(scheme.ID_CHARACTERISTIC)
    return bytes(await first.read_value()).decode()


async def survey(node: device.Peer) -> dict[tuple[str, str], bytes | None]:
    """Every characteristic on offer, by service and its own UUID, with its value if that can be read unpaired."""
    found: dict[tuple[str, str], bytes | None] = {}
    for service in await node.discover_services():
        for characteristic in await node.discover_characteristics(service=service):
            try:
                value = bytes(await characteristic.read_value())
            except att.ATT_Error:
                value = None
            found[service.uuid.to_hex_str("-").lower(), characteristic.uuid.to_hex_str("-").lower()] = value
    return found
