"""Print every peer that arrives, as a program on dbus-python would."""

from collections.abc import Mapping

import dbus
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib


def show(peer: Mapping[str, object]) -> None:
    print("arrived", peer["id"], peer["range"], flush=True)


def main() -> None:
    bus = dbus.SystemBus(mainloop=DBusGMainLoop())
    nigh = dbus.Interface(bus.get_object("org.nigh.Nigh1", "/org/nigh/Nigh1"), "org.nigh.Nigh1.Manager")
    nigh.connect_to_signal("PeerArrived", show)
    # With no signature given, this works only if introspection does.
    nigh.Subscribe({"fast": True})
    print("subscribed", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
