"""Guests boot once. Each scenario gets fresh air, and a laptop as it is after installation."""

import asyncio
import contextlib
import re
from pathlib import Path

import pytest

from rig.air import Air
from rig.guest import booted
from rig.laptop import Controller, Laptop
from rig.paths import LOGS, SUITES

FAILED = pytest.StashKey[bool]()
FIGURES = pytest.StashKey[list[str]]()


def pytest_addoption(parser):
    parser.addoption("--part", choices=[*SUITES, "pair"], required=True, help="one guest, or both together")
    parser.addoption("--stage", type=Path, required=True, help="the installed tree")
    parser.addoption("--bin", type=Path, required=True, help="the folder of uninstalled programs")
    parser.addoption("--deb", type=Path, required=True, help="the folder of Debian packages")


def pytest_collection_modifyitems(config, items):
    items[:] = [item for item in items if ("pair" in item.fixturenames) == (config.option.part == "pair")]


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
    options = pytestconfig.option
    suites = SUITES if options.part == "pair" else [options.part]
    async with contextlib.AsyncExitStack() as stack:
        yield await asyncio.gather(*(stack.enter_async_context(booted(suite, contents)) for suite in suites))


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
    laptops = await asyncio.gather(*(Laptop.fresh(guest, air, controller) for guest in guests))
    yield laptops
    crashes = await asyncio.gather(*(put_away(laptop, request.node) for laptop in laptops))
    assert not any(crashes), crashes


@pytest.fixture
def laptop(laptops):
    return laptops[0]


@pytest.fixture
def pair(laptops):
    """A Debian 12 and a Debian 13 laptop, in range of each other."""
    return laptops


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
    name = f"{laptop.suite}-{scenario.name}"
    (LOGS / f"{name}.journal").write_text(journal)
    laptop.radio.trace.save(LOGS / f"{name}.snoop")
    if crashes or scenario.stash.get(FAILED, False):
        print(f"The end of {name}.journal:", *journal.splitlines()[-40:], sep="\n")
    return crashes
