"""The board's and the reporter's units, with Mosquitto between them."""

import json

from rig.beacons import Transmitter, ibeacon
from rig.broker import CA_FILE, PASSWORD_FILE, SIGN_IN, USER, Broker
from rig.waiting import until

OFFICE = "5a1d0ff1-ce00-4000-8000-000000000001"
FETCH = """python3 -c 'from urllib.request import urlopen; print(urlopen("http://127.0.0.1:8377/api/board").read().decode())'"""


async def test_a_beacon_puts_the_laptop_on_the_board(laptop, air, note):
    identifier, broker = (await laptop.status())["id"], await Broker.set_up(laptop)
    await laptop.run(f"""
        printf 'name,email,id\\nDesk 1,desk1@example.org,{identifier}\\n' > /etc/nigh/staff.csv
        cp /etc/nigh/board.conf /run/board.conf
        printf 'Roster=staff.csv\\nBroker={broker.url}
            User={USER}\\nPasswordFile={PASSWORD_FILE}\\nCAFile={CA_FILE}
            [Office London]\\nBeacon={OFFICE}/1\\nTimeZone=Europe/London
            [Office Lobby]\\nLocal=yes\\n' >> /etc/nigh/board.conf
        nighctl board invite --system > /run/invitation
        systemctl start nigh-board
        systemctl unmask user@.service
        systemctl start user@$(id -u alice)""")
    try:
        await broker.start()
        as_alice = (
            "setpriv --reuid=alice --regid=alice --init-groups --reset-env env XDG_RUNTIME_DIR=/run/user/$(id -u alice)"
        )
        joined = await laptop.run(f"{as_alice} nighctl board join /run/invitation {SIGN_IN} --json")
        assert json.loads(joined)["running"]
        await Transmitter(air, ibeacon(OFFICE, 1)).arrive()

        async def board_with_someone():
            board = json.loads((await laptop.attempt(FETCH)).output or "{}")
            return board if board.get("people") else None

        board = await until("someone is in", board_with_someone, 120)
        assert [(each["name"], each["office"], each["here"]) for each in board["people"]] == [
            ("Desk 1", "London", True)
        ]
        assert [office["warnings"] for office in board["offices"]] == [[], []]
        assert laptop.radio.trace.adverts() == []
        assert "thread priority" not in await laptop.journal("--identifier=nighctl")
        note((await laptop.run("systemd-analyze security nigh-board | tail -n1")).strip("→ "))
    finally:
        await laptop.run("""
            systemctl stop nigh-board user@$(id -u alice)
            systemctl mask user@.service
            mv /run/board.conf /etc/nigh/
            rm -rf /etc/nigh/staff.csv /var/lib/nigh-board ~alice/.config/nigh ~alice/.local/state/nigh""")
