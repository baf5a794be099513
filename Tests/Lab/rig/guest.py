"""A Debian guest under QEMU: no network, and no change to its image."""

import asyncio
import contextlib
import shutil
import signal
import subprocess
import tempfile
from collections.abc import AsyncIterator, Mapping
from pathlib import Path
from uuid import UUID

from .channel import Channel, Stream
from .paths import HOME, LAB
from .process import Process
from .radio import Radio

_KERNEL_ARGUMENTS = "console=ttyS0 quiet rw panic=-1 mitigations=off cryptomgr.notests tsc=reliable"


class Guest:
    def __init__(self, suite: str, folder: Path) -> None:
        self.suite = suite
        self.bus_address = f"unix:path={folder}/bus"
        """The guest's system bus, as its root sees it."""
        self.channel = Channel()
        self._processes: list[Process] = []

    def spawn(self, command: str) -> Process:
        self._processes.append(Process(self.channel, command))
        return self._processes[-1]

    async def run(self, command: str) -> str:
        """The output of a command that must succeed."""
        process = await self.spawn(f"set -e; {command}").finished()
        assert process.status == 0, str(process)
        return process.output

    async def kill_processes(self) -> None:
        processes, self._processes = self._processes, []
        await asyncio.gather(*(process.stop(signal.SIGKILL) for process in processes if process.status is None))

    def plug_in(self, radio: Radio | None) -> Stream:
        """Add an adapter, until the stream is closed. With no radio it never comes up, and only takes a number."""
        stream = self.channel.open(b"A", b"", lambda _, packet: radio.on_packet(packet) if radio else None)
        if radio:
            radio.set_packet_sink(stream)
        return stream

    def forward(self, port: int, server: "Guest") -> None:
        """From now on, a connection to this loopback port reaches the same port of another guest."""

        def receive(kind: bytes, data: bytes) -> None:
            if kind == b"O":
                far = server.channel.open(b"T", b"%d" % port, lambda _, data: near.on_packet(data))
                near.receive = lambda _, data: far.on_packet(data)
                near.closed.add_done_callback(lambda _: far.send(b"C", b""))
                far.closed.add_done_callback(lambda _: near.send(b"C", b""))
                self.forward(port, server)

        near = self.channel.open(b"L", b"%d" % port, receive)

    async def relay_bus(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        stream = self.channel.open(b"B", b"", lambda _, data: None if writer.is_closing() else writer.write(data))
        stream.closed.add_done_callback(lambda _: writer.close())
        with contextlib.suppress(ConnectionError, asyncio.CancelledError):
            while data := await reader.read(65536):
                stream.send(b"D", data)
        writer.close()
        stream.send(b"C", b"")


def _make_disk(image: Path, contents: Mapping[str, Path]) -> None:
    tree = image.with_suffix(".d")
    for name, source in contents.items():
        shutil.copytree(source, tree / name, symlinks=True)
    subprocess.run(["chmod", "-R", "a+rX", tree], check=True)
    subprocess.run(["/sbin/mke2fs", "-q", "-t", "ext4", "-d", tree, image, "4G"], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(tree)


def _qemu_arguments(build: Path, folder: Path, disk: Path | None, hardware: UUID | None) -> list[str]:
    # Always emulated, so that timings are alike on every host.
    options = [
        ("-accel", "tcg"),
        ("-cpu", "qemu64,+rdrand"),
        ("-m", "1024"),
        ("-nic", "none"),
        ("-display", "none"),
        ("-serial", f"file:{folder}/console.log"),
        ("-kernel", f"{build}/vmlinuz"),
        ("-initrd", f"{build}/initrd"),
        ("-append", _KERNEL_ARGUMENTS),
        (
            "-drive",
            f"file={disk or build / 'root.img'},format=raw,if=virtio,{'cache=unsafe' if disk else 'snapshot=on'}",
        ),
        ("-drive", f"file={folder}/lab.img,format=raw,if=virtio,readonly=on"),
        ("-device", "virtio-serial-pci"),
        ("-chardev", f"socket,id=ctl,path={folder}/ctl"),
        ("-device", "virtserialport,chardev=ctl,name=ctl"),
    ]
    options += [("-uuid", str(hardware))] if hardware else []
    return ["-nodefaults", "-no-reboot", *(word for option in options for word in option)]


@contextlib.asynccontextmanager
async def booted(
    suite: str, contents: Mapping[str, Path], disk: Path | None = None, hardware: UUID | None = None
) -> AsyncIterator[Guest]:
    """A running guest. It finds a copy of each folder in `contents` under /lab, beside /lab/guest.

    What it writes is lost, unless it is given a `disk` of its own. `hardware` is its firmware's UUID.
    """
    with tempfile.TemporaryDirectory(prefix="nigh-lab-") as name:
        folder = Path(name)
        guest = Guest(suite, folder)
        await asyncio.to_thread(_make_disk, folder / "lab.img", {"guest": LAB / "guest", **contents})
        servers = [
            await asyncio.start_unix_server(guest.channel.serve, folder / "ctl"),
            await asyncio.start_unix_server(guest.relay_bus, folder / "bus"),
        ]
        # setpriv, so that the guest ends with us even if we are killed.
        command = [
            "setpriv",
            "--pdeathsig",
            "KILL",
            "qemu-system-x86_64",
            *_qemu_arguments(HOME / suite, folder, disk, hardware),
        ]
        qemu = subprocess.Popen(command, stdin=subprocess.DEVNULL)
        try:
            try:
                await asyncio.wait_for(guest.channel.ready.wait(), 300)
            except TimeoutError:
                console = (folder / "console.log").read_text(errors="replace")
                raise TimeoutError(f"The {suite} guest did not boot. Its console:\n{console}") from None
            yield guest
        finally:
            qemu.kill()
            qemu.wait()
            for server in servers:
                server.close()
