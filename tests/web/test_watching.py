"""`book --watch` follows the files, and keeps the last good page under any errors."""

import re
import subprocess
import sys
import time

import httpx
import pytest

from support import write

RULES = "# Ferries\n\n> The fare is {fare} coins.\n\nsetting fare = 3\n"


@pytest.fixture
def watched(tmp_path):
    write(tmp_path / "base.rules", RULES)
    write(tmp_path / "pack.rules", "extends base\n")
    command = [sys.executable, "-m", "rulewright", "book", "pack.rules", "--full", "--watch", "-o", "out.md"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


def page_after(client, path, text):
    edition = client.get("/edition").text
    path.with_name(".saving").write_text(text, "utf-8")
    path.with_name(".saving").replace(path)
    for _ in range(1200):
        if client.get("/edition").text != edition:
            return client.get("/").text
        time.sleep(0.05)
    pytest.fail("the page never changed")


def test_the_page_follows_a_base_through_an_error_and_back(watched, tmp_path):
    base = tmp_path / "base.rules"
    assert "The fare is 3 coins." in watched.get("/").text

    page = page_after(watched, base, RULES.replace("{fare}", "<b>{faer}"))
    assert "did you mean fare?" in page
    assert "&lt;b&gt;{faer}" in page
    assert "The fare is 3 coins." in page

    page = page_after(watched, base, RULES.replace("3", "5"))
    assert "The fare is 5 coins." in page
    assert "did you mean" not in page
    assert "The fare is 5 coins." in (tmp_path / "out.md").read_text("utf-8")


def test_it_serves_the_page_alone_and_only_under_its_own_name(watched):
    assert watched.get("/base.rules").status_code == 404
    assert watched.get("/", headers={"Host": "example.com"}).status_code == 421
    assert watched.get("/", headers={"Origin": "http://example.com"}).status_code == 403


def test_it_follows_a_base_that_an_edit_brings_in(watched, tmp_path):
    (tmp_path / "far").mkdir()
    far = write(tmp_path / "far" / "far.rules", RULES.replace("3", "7"))
    assert "The fare is 7 coins." in page_after(watched, tmp_path / "pack.rules", "extends far\n")
    assert "The fare is 8 coins." in page_after(watched, far, RULES.replace("3", "8"))


def test_a_browser_reloads_the_page_by_itself(watched, browser, tmp_path):
    with browser.new_page() as page:
        page.goto(str(watched.base_url))
        page_after(watched, tmp_path / "base.rules", RULES.replace("3", "5"))
        page.get_by_text("The fare is 5 coins.").wait_for()
        assert "3 coins" not in page.content()
