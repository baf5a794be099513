"""Guests boot once. Each scenario gets fresh air, and a laptop as it is after installation."""

import asyncio
import contextlib
import itertools
import re
from pathlib import Path

import pytest

from rig.air import Air
from rig.guest import booted
from rig.laptop import Controller, Laptop
from rig.paths import LOGS, SUITES

FAILED = pytest.StashKey[bool]()
FIGURES = pytest.StashKey[list[str]]()
GROUPS = {"pair": SUITES, "crowd": SUITES * 4}


def pytest_addoption(parser):
    parser.addoption("--part", choices=[*SUITES, *GROUPS], required=True, help="one guest, or several together")
    parser.addoption("--stage", type=Path, required=True, help="the installed tree")
    parser.addoption("--bin", type=Path, required=True, help="the folder of uninstalled programs")
    parser.addoption("--deb", type=Path, required=True, help="the folder of Debian packages")


def pytest_collection_modifyitems(config, items):
    wanted = GROUPS.keys() & {config.option.part}
    items[:] = [item for item in items if GROUPS.keys() & item.fixturenames == wanted]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    item.stash[FAILED] = item.stash.get(FAILED, False) or report.failed
    return report


def pytest_terminal_summary(terminalreporter, config):
    if figures := config.stash.get(FIGURES, []):
        terminalreporter.section("measured")
        terminalreporter.write_line("\n".join(figures))


@pytest.fixture
def note(request):
    """Adds a measured figure to the summary."""
    return lambda text: request.config.stash.setdefault(FIGURES, []).append(f"{request.node.name}: {text}")


@pytest.fixture(scope="session")
def contents(pytestconfig):
    """What a guest finds under /lab."""
    return {"stage": pytestconfig.option.stage, "bin": pytestconfig.option.bin}


@pytest.fixture(scope="session")
async def guests(pytestconfig, contents):
    suites = GROUPS.get(pytestconfig.option.part, [pytestconfig.option.part])
    async with contextlib.AsyncExitStack() as stack:
        yield await two_at_a_time(stack.enter_async_context(booted(suite, contents)) for suite in suites)


@pytest.fixture
async def air():
    air = Air()
    yield air
    air.close()


@pytest.fixture
def controller():
    """Parametrize this name for another kind."""
    return Controller()


@pytest.fixture
async def laptops(request, guests, air, controller):
    addresses = ["" if number < len(SUITES) else f"00:AA:00:00:02:{number:02}" for number in range(len(guests))]
    laptops = await two_at_a_time(
        Laptop.fresh(guest, air, controller, address) for guest, address in zip(guests, addresses, strict=True)
    )
    yield laptops
    crashes = await two_at_a_time(put_away(laptop, request.node) for laptop in laptops)
    assert not any(crashes), crashes


@pytest.fixture
def laptop(laptops):
    return laptops[0]


@pytest.fixture
def pair(laptops):
    """A Debian 12 and a Debian 13 laptop, in range of each other."""
    return laptops


@pytest.fixture
def crowd(laptops):
    """Four laptops of each Debian, all in range. They are too slow together for a scenario to assert a time."""
    return laptops


async def two_at_a_time(jobs):
    """With more on two cores, the guests' own timeouts run out."""
    results = []
    while batch := list(itertools.islice(jobs, 2)):
        results += await asyncio.gather(*batch)
    return results


async def put_away(laptop, scenario):
    """Keep the evidence, and return the journal's lines about crashes."""
    try:
        journal = await laptop.journal("--output=short-precise")
    finally:
        await laptop.close()
    # SIGKILL comes only from a scenario; the watchdog aborts.
    crashes = re.findall(
        r"(?:nighd|bluetooth).service: Main process exited, code=(?:dumped|killed), status=(?!9/).*", journal
    )
    name = f"{laptop.suite}-{scenario.name}" + (laptop.address[-2:] if "crowd" in scenario.fixturenames else "")
    (LOGS / f"{name}.journal").write_text(journal)
    laptop.radio.trace.save(LOGS / f"{name}.snoop")
    if crashes or scenario.stash.get(FAILED, False):
        print(f"The end of {name}.journal:", *journal.splitlines()[-40:], sep="\n")
    return crashes
