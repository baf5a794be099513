"""Print every signal that the bus will give this account."""

import dbus
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib


def main() -> None:
    bus = dbus.SystemBus(mainloop=DBusGMainLoop())
    bus.add_message_filter(lambda _, message: print(message.get_path(), *message.get_args_list(), flush=True))
    for rule in ("type='signal'", "type='signal',eavesdrop='true'"):
        try:
            bus.add_match_string(rule)
        except dbus.DBusException:
            print("refused:", rule)
    print("listening", flush=True)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
