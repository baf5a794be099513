"""One rootcanal controller, through its C interface. The package's own Python wrapper fails to import."""

import ctypes as c
import logging
from collections.abc import Callable
from importlib import resources

_OnHci = c.CFUNCTYPE(None, c.c_void_p, c.c_int, c.c_void_p, c.c_size_t)
_OnAir = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_size_t, c.c_int, c.c_int)
_OnLog = c.CFUNCTYPE(None, c.c_int, c.c_char_p, c.c_int, c.c_char_p)
_ERROR = 3

_library = c.CDLL(str(resources.files("rootcanal") / "bin/linux-x86_64/librootcanal_ffi.so"))
_library.ffi_controller_new.restype = c.c_void_p
_library.ffi_controller_new.argtypes = [c.c_char_p, _OnHci, _OnAir, *[c.c_void_p] * 3, c.c_char_p, c.c_size_t]
_library.ffi_controller_receive_hci.argtypes = [c.c_void_p, c.c_int, c.c_char_p, c.c_size_t]
_library.ffi_controller_receive_ll.argtypes = [c.c_void_p, c.c_char_p, c.c_size_t, c.c_int, c.c_int]
_library.ffi_controller_tick.argtypes = [c.c_void_p]
_library.ffi_controller_delete.argtypes = [c.c_void_p]


def _log(level: int, _file: bytes, _line: int, message: bytes) -> None:
    if level >= _ERROR:
        logging.getLogger("rootcanal").error(message.decode(errors="replace"))


_on_log = _OnLog(_log)
_library.ffi_set_log_callback(_on_log)


def _configuration(extended: bool) -> bytes:
    """A serialised rootcanal.configuration.Controller: a laptop's features, with strict mode off."""
    # Extended adverts, periodic adverts, link-layer privacy, 2M, coded, then six features of Bluetooth 5.2 and later.
    flags = [extended, False, True, extended, False] + [False] * 6
    features = b"".join(bytes([number << 3, on]) for number, on in enumerate(flags, 1))
    return b"\x12" + bytes([len(features)]) + features + b"\x20\x00"


class Firmware:
    """Speaks H4 to a host, and rootcanal's link-layer packets to the air. Does nothing once deleted."""

    def __init__(
        self, address: bytes, extended: bool, to_host: Callable[[bytes], None], to_air: Callable[[bytes, int], None]
    ) -> None:
        self._callbacks = (
            _OnHci(lambda _, kind, data, size: to_host(bytes([kind]) + c.string_at(data, size))),
            _OnAir(lambda _, data, size, phy, _power: to_air(c.string_at(data, size), phy)),
        )
        config = _configuration(extended)
        self._handle = _library.ffi_controller_new(address, *self._callbacks, None, None, None, config, len(config))

    def from_host(self, packet: bytes) -> None:
        if self._handle:
            _library.ffi_controller_receive_hci(self._handle, packet[0], packet[1:], len(packet) - 1)

    def from_air(self, packet: bytes, phy: int, rssi: int) -> None:
        if self._handle:
            _library.ffi_controller_receive_ll(self._handle, packet, len(packet), phy, rssi)

    def tick(self) -> None:
        if self._handle:
            _library.ffi_controller_tick(self._handle)

    def delete(self) -> None:
        _library.ffi_controller_delete(self._handle)
        self._handle = None
