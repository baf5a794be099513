"""Run a command beside a notification server that prints each summary. Usage: dbus-run-session desktop.py COMMAND..."""

import asyncio
import sys

from dbus_fast import Message
from dbus_fast.aio import MessageBus


def show(message: Message) -> Message | None:
    if message.member != "Notify":
        return None
    print("notified:", message.body[3], flush=True)
    return Message.new_method_return(message, "u", [1])


async def main() -> None:
    bus = await MessageBus().connect()
    bus.add_message_handler(show)
    await bus.request_name("org.freedesktop.Notifications")
    sys.exit(await (await asyncio.create_subprocess_exec(*sys.argv[1:])).wait())


if __name__ == "__main__":
    asyncio.run(main())
