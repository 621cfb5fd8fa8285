import gc
import os
import shutil
import signal
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_configure():
    # As the command line does: loading rules makes many objects that all live on.
    gc.set_threshold(1_000_000)
    # A pool of workers thaws everything as it closes, and the next collection would then take half a minute.
    gc.unfreeze = lambda: None
    # A shell that starts a job in the background has it ignore Ctrl-C, which some tests send.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown():
    # Loaded rules are one great cycle. Left to pile up, they take gigabytes, and minutes to collect.
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    """Keep every test away from the user's own card data, caches and saves."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the shared folder of real data is not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def all_printings_home(shared, tmp_path_factory):
    """The data folder and the report of the one import of the all-printings file."""
    from rulewright.cards.importing import import_files

    folder = tmp_path_factory.mktemp("all-printings")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RULEWRIGHT_HOME", str(folder))
        return folder, import_files(shared / "data/cards/mtgjson5-allprintings.json.xz")


@pytest.fixture
def real_cards(all_printings_home, monkeypatch):
    """Gives one test every real card."""
    monkeypatch.setenv("RULEWRIGHT_HOME", str(all_printings_home[0]))


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
