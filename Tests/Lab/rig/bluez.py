"""What the person at the laptop does with Bluetooth, through bluetoothd, as a desktop's settings would."""

from typing import Any

from dbus_fast import Message, MessageType, Variant

from .bus import PROPERTIES, Bus, BusError
from .waiting import now, until

_ADAPTER, _DEVICE = "org.bluez.Adapter1", "org.bluez.Device1"


class BlueZ:
    def __init__(self, bus: Bus, address: str) -> None:
        self.prompts: list[str] = []
        """What the pairing agent was asked to show."""
        self.powered_at = 0.0
        """When bluetoothd last announced a powered adapter."""
        self._bus = bus
        self._address = address
        self._agent_accepts = False
        bus.handle(self._on_message)

    async def watch_power(self) -> None:
        await self._bus.match(f"type='signal',sender='org.bluez',member='PropertiesChanged',arg0='{_ADAPTER}'")
        await self._bus.match("type='signal',sender='org.bluez',member='InterfacesAdded'")

    async def adapter(self) -> dict[str, Any]:
        """Its properties and "path"; empty while it is absent."""
        return await self._find(_ADAPTER, self._address)

    async def device(self, address: str) -> dict[str, Any]:
        return await self._find(_DEVICE, address)

    async def powered(self) -> None:
        async def is_powered() -> bool:
            return bool((await self.adapter()).get("Powered"))

        await until("the adapter is powered", is_powered)

    async def switch(self, name: str, on: bool) -> None:
        path = (await self.adapter())["path"]
        await self._call(path, PROPERTIES, "Set", "ssv", _ADAPTER, name, Variant("b", on))

    async def open_settings(self, accept: bool = False) -> None:
        """Register a pairing agent, as every desktop does. That also makes the adapter pairable."""
        self._agent_accepts = accept
        await self._call("/org/bluez", "org.bluez.AgentManager1", "RegisterAgent", "os", "/agent", "KeyboardDisplay")
        await self._call("/org/bluez", "org.bluez.AgentManager1", "RequestDefaultAgent", "o", "/agent")

    async def pair(self, address: str) -> str:
        """Find, pair, trust and connect a device. Returns its object path."""
        adapter = (await self.adapter())["path"]
        await self._call(adapter, _ADAPTER, "SetDiscoveryFilter", "a{sv}", {"Transport": Variant("s", "le")})
        await self._call(adapter, _ADAPTER, "StartDiscovery")
        path: str = (await until(f"bluetoothd finds {address}", lambda: self.device(address)))["path"]
        await self._call(adapter, _ADAPTER, "StopDiscovery")
        await self._call(path, _DEVICE, "Pair")
        await self._call(path, PROPERTIES, "Set", "ssv", _DEVICE, "Trusted", Variant("b", True))
        await until("its services are resolved", lambda: self.device_is(path, "ServicesResolved"))
        return path

    async def device_is(self, path: str, name: str) -> bool:
        return bool((await self._call(path, PROPERTIES, "Get", "ss", _DEVICE, name))[0])

    async def _call(self, path: str, interface: str, member: str, signature: str = "", *body: Any) -> Any:
        return await self._bus.call("org.bluez", path, interface, member, signature, *body)

    async def _find(self, interface: str, address: str) -> dict[str, Any]:
        try:
            (objects,) = await self._call("/", "org.freedesktop.DBus.ObjectManager", "GetManagedObjects")
        except BusError as error:
            if error.means_absent:
                return {}
            raise
        for path, interfaces in objects.items():
            if interfaces.get(interface, {}).get("Address") == address:
                return {"path": path, **interfaces[interface]}
        return {}

    def _on_message(self, message: Message) -> Message | None:
        if message.message_type == MessageType.METHOD_CALL and message.path == "/agent":
            if message.member not in ("Release", "Cancel"):
                self.prompts.append(str(message.member))
            if self._agent_accepts:
                return Message.new_method_return(message)
            return Message.new_error(message, "org.bluez.Error.Rejected", "Not now")
        if message.member in ("PropertiesChanged", "InterfacesAdded"):
            changes = message.body[1].get(_ADAPTER, message.body[1])
            if "Powered" in changes and changes["Powered"].value:
                self.powered_at = now()
        return None
