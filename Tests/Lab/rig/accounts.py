"""Command lines that run as one kind of user. The guests have two ordinary accounts, alice and bob."""

import shlex


def as_stranger(command: str) -> str:
    """An account with no session and no groups."""
    return _as("bob", "--clear-groups", command)


def as_group_member(command: str) -> str:
    return _as("alice", "--init-groups", command)


def at_the_seat(command: str) -> str:
    """In the foreground session of the laptop's own screen and keyboard."""
    return _in_session(command, "XDG_SEAT=seat0", "XDG_VTNR=1")


def switched_away(command: str) -> str:
    """In a session at the seat that is not in the foreground."""
    return _in_session(command, "XDG_SEAT=seat0", "XDG_VTNR=2")


def without_a_seat(command: str) -> str:
    """In a session like a remote login's."""
    return _in_session(command)


def _as(user: str, groups: str, command: str) -> str:
    identity = [f"--reuid={user}", f"--regid={user}", groups, "--reset-env"]
    return shlex.join(["setpriv", *identity, "bash", "-c", command])


def _in_session(command: str, *environment: str) -> str:
    session = ["--uid=bob", "--property=PAMName=login", *(f"--setenv={setting}" for setting in environment)]
    options = ["--quiet", "--wait", "--pipe", "--collect", "--setenv=XDG_SESSION_TYPE=tty", *session]
    return shlex.join(["systemd-run", *options, "bash", "-c", command])
