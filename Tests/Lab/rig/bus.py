"""A connection from the host to a guest's system bus."""

import asyncio
from collections.abc import Callable
from typing import Any

from dbus_fast import Message, MessageFlag, MessageType, unpack_variants
from dbus_fast.aio import MessageBus
from dbus_fast.auth import AuthExternal

PROPERTIES = "org.freedesktop.DBus.Properties"
_ABSENT = ("NameHasNoOwner", "ServiceUnknown", "NoReply", "UnknownObject")


class BusError(Exception):
    def __init__(self, name: str, details: object) -> None:
        super().__init__(f"{name}: {details}")
        self.name = name

    @property
    def means_absent(self) -> bool:
        return self.name.rpartition(".")[2] in _ABSENT


class Bus:
    def __init__(self, connection: MessageBus) -> None:
        self._connection = connection

    @classmethod
    async def connect(cls, address: str) -> "Bus":
        return cls(await MessageBus(address, auth=AuthExternal(uid=0)).connect())

    def close(self) -> None:
        self._connection.disconnect()

    def handle(self, handler: Callable[[Message], Message | bool | None]) -> None:
        self._connection.add_message_handler(handler)

    async def call(self, to: str, path: str, interface: str, member: str, signature: str = "", *body: Any) -> Any:
        """The reply's values, without their variants. It never activates a service: looking must change nothing."""
        message = Message(
            to, path, interface, member, flags=MessageFlag.NO_AUTOSTART, signature=signature, body=list(body)
        )
        reply = await asyncio.wait_for(self._connection.call(message), 60)
        if reply.message_type == MessageType.ERROR:
            raise BusError(str(reply.error_name), reply.body)
        return unpack_variants(reply.body)

    async def match(self, rule: str) -> None:
        name = "org.freedesktop.DBus"
        await self.call(name, "/org/freedesktop/DBus", name, "AddMatch", "s", rule)
