"""The guest's end of the control channel: runs commands, and relays the system bus, TCP and HCI packets.

rig/channel.py describes the frames.
"""

import contextlib
import os
import selectors
import signal
import socket
import struct
import subprocess
from collections.abc import Callable

HEADER = struct.Struct("<IcI")
VHCI_VENDOR_PACKET = 0xFF
LOOPBACK = "127.0.0.1"


class Agent:
    def __init__(self) -> None:
        self.port = os.open("/dev/virtio-ports/ctl", os.O_RDWR)
        self.unread = b""
        self.streams: dict[int, int] = {}
        self.commands: dict[int, subprocess.Popen[bytes]] = {}
        self.listeners: dict[int, socket.socket] = {}
        self.selector = selectors.DefaultSelector()
        self.selector.register(self.port, selectors.EVENT_READ, self.read_port)

    def serve(self) -> None:
        self.send(0, b"R")
        while True:
            for key, _ in self.selector.select():
                # An earlier callback of this round may have closed the descriptor.
                if self.selector.get_map().get(key.fd) is key:
                    key.data()

    def send(self, channel: int, kind: bytes, payload: bytes = b"") -> None:
        frame = HEADER.pack(channel, kind, len(payload)) + payload
        while frame:
            frame = frame[os.write(self.port, frame) :]

    def read_port(self) -> None:
        self.unread += os.read(self.port, 65536)
        while len(self.unread) >= HEADER.size:
            channel, kind, length = HEADER.unpack_from(self.unread)
            end = HEADER.size + length
            if len(self.unread) < end:
                return
            payload, self.unread = self.unread[HEADER.size : end], self.unread[end:]
            self.obey(channel, kind, payload)

    def obey(self, channel: int, kind: bytes, payload: bytes) -> None:
        if kind == b"X":
            self.run(channel, payload.decode())
        elif kind == b"K" and channel in self.commands:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.commands[channel].pid, signal.Signals(payload[0]))
        elif kind == b"B":
            bus = socket.socket(socket.AF_UNIX)
            bus.connect("/run/dbus/system_bus_socket")
            self.relay(channel, bus.detach(), lambda _: True)
        elif kind == b"T":
            try:
                self.relay(channel, socket.create_connection((LOOPBACK, int(payload))).detach(), lambda _: True)
            except ConnectionRefusedError:
                self.send(channel, b"C")
        elif kind == b"L":
            self.accept(channel, int(payload))
        elif kind == b"A":
            vhci = os.open("/dev/vhci", os.O_RDWR)
            os.write(vhci, bytes([VHCI_VENDOR_PACKET, 0]))  # creates the adapter
            self.relay(channel, vhci, lambda packet: packet[0] != VHCI_VENDOR_PACKET)
        elif kind == b"D" and channel in self.streams:
            with contextlib.suppress(OSError):  # the adapter is off, or the bus has hung up
                os.write(self.streams[channel], payload)
        elif kind == b"C" and channel in self.streams:
            self.close(self.streams.pop(channel))
            self.send(channel, b"C")

    def accept(self, channel: int, port: int) -> None:
        if port not in self.listeners:
            self.listeners[port] = socket.create_server((LOOPBACK, port))
        listener = self.listeners[port]

        def take() -> None:
            self.selector.unregister(listener)
            self.relay(channel, listener.accept()[0].detach(), lambda _: True)
            self.send(channel, b"O")

        self.selector.register(listener, selectors.EVENT_READ, take)

    def close(self, fd: int) -> None:
        self.selector.unregister(fd)
        os.close(fd)

    def relay(self, channel: int, fd: int, wanted: Callable[[bytes], bool]) -> None:
        def forward() -> None:
            try:
                data = os.read(fd, 65536)
            except ConnectionError:
                data = b""
            if not data:
                self.obey(channel, b"C", b"")
            elif wanted(data):
                self.send(channel, b"D", data)

        self.streams[channel] = fd
        self.selector.register(fd, selectors.EVENT_READ, forward)

    def run(self, channel: int, command: str) -> None:
        (output, output_end), (errors, errors_end) = os.pipe(), os.pipe()
        process = self.commands[channel] = subprocess.Popen(
            ["bash", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=output_end,
            stderr=errors_end,
            start_new_session=True,
        )
        os.close(output_end)
        os.close(errors_end)
        exited = os.pidfd_open(process.pid)
        unfinished = {output, errors, exited}

        def finish(fd: int) -> None:
            self.close(fd)
            unfinished.remove(fd)
            if not unfinished:
                self.send(channel, b"C", str(self.commands.pop(channel).wait()).encode())

        def forward(fd: int, kind: bytes) -> None:
            if data := os.read(fd, 65536):
                self.send(channel, kind, data)
            else:
                finish(fd)

        self.selector.register(output, selectors.EVENT_READ, lambda: forward(output, b"D"))
        self.selector.register(errors, selectors.EVENT_READ, lambda: forward(errors, b"E"))
        self.selector.register(exited, selectors.EVENT_READ, lambda: finish(exited))


if __name__ == "__main__":
    Agent().serve()
