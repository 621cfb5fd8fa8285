"""Fetching Scryfall's bulk file and its list of sets, and importing them."""

import json
import tempfile
import time
from pathlib import Path

import httpx

from rulewright.cards.importing import ImportReport, Progress, import_named_files, no_progress
from rulewright.cards.index.file import index_path
from rulewright.cards.scryfall_api import LOCK_OUT_SECONDS, required_headers
from rulewright.support import limits
from rulewright.support.errors import RulewrightError
from rulewright.support.files import read_bytes

_BULK_TYPE = "default_cards"  # Every printing, in English where there is one.
_ATTEMPTS = 3
_LONGEST_WAIT = 60
_BY_HAND = "Try again later, or download the file from scryfall.com and use `rulewright cards import`."


def update_from_scryfall(api: str, progress: Progress = no_progress) -> ImportReport:
    api = api.rstrip("/")
    home = index_path().parent
    warnings = []
    try:
        home.mkdir(parents=True, exist_ok=True)
        # Beside the index, because the system's temporary folder is often small.
        with (
            tempfile.TemporaryDirectory(prefix="download-", dir=home) as folder,
            httpx.Client(headers=required_headers(), follow_redirects=True, timeout=30) as client,
        ):
            listing, cards, sets = (Path(folder, name) for name in ("listing", "cards", "sets"))
            _download(client, f"{api}/bulk-data", listing, no_progress)
            _download(client, _bulk_address(listing, f"{api}/bulk-data"), cards, progress)
            files = {"Scryfall's cards": cards}
            try:
                _download(client, f"{api}/sets", sets, no_progress)
                if not any(entry.get("object") == "set" for entry in _entries(sets)):
                    raise RulewrightError(f"{api}/sets did not list any sets.")
                files["Scryfall's sets"] = sets
            except RulewrightError as error:  # The cards are worth having without it.
                warnings.append(f"The list of sets was not updated, so blocks may be missing. {error}")
            report = import_named_files(files, progress)
    except OSError as error:
        raise RulewrightError(f"Cannot save the download in {home}: {error.strerror}.") from error
    report.warnings += warnings
    return report


def _entries(answer: Path) -> list[dict[str, object]]:
    """The objects in one of Scryfall's answers: a list of them, or a single one."""
    try:
        content = json.loads(read_bytes(answer))
    except (ValueError, RecursionError, RulewrightError):
        return []
    entries = content.get("data", [content]) if isinstance(content, dict) else None
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _bulk_address(listing: Path, listed_at: str) -> str:
    for entry in _entries(listing):
        # Mirrors may still offer the JSON array that Scryfall itself has withdrawn.
        address = entry.get("jsonl_download_uri") or entry.get("download_uri")
        if entry.get("type", _BULK_TYPE) == _BULK_TYPE and isinstance(address, str):
            return address
    raise RulewrightError(f"{listed_at} does not say where the {_BULK_TYPE} file is. {_BY_HAND}")


def _download(client: httpx.Client, address: str, target: Path, progress: Progress) -> None:
    try:
        for attempt in range(1, _ATTEMPTS + 1):
            with client.stream("GET", address) as response:
                if response.is_success:
                    _save(response, target, progress)
                    return
                wait = _wait_asked_for(response)
                if wait is None or wait > _LONGEST_WAIT or attempt == _ATTEMPTS:
                    raise RulewrightError(_refusal(address, response))
            progress(f"Asked to wait {wait} s", 0, None)
            time.sleep(wait)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise RulewrightError(f"Cannot fetch {address}: {str(error).rstrip('.')}. {_BY_HAND}") from error


def _save(response: httpx.Response, target: Path, progress: Progress) -> None:
    length = response.headers.get("Content-Length", "")
    size = int(length) if length.isdecimal() else None
    try:
        with target.open("wb") as file:
            for chunk in response.iter_bytes():
                file.write(chunk)
                if file.tell() > limits.DOWNLOAD_BYTES:
                    raise RulewrightError(f"{response.url} is larger than {limits.DOWNLOAD_BYTES:,} bytes. {_BY_HAND}")
                progress("Downloading", response.num_bytes_downloaded, size)
    except httpx.TransportError as error:
        raise RulewrightError(
            f"The download of {response.url} was cut off after {response.num_bytes_downloaded:,} bytes. {_BY_HAND}"
        ) from error


def _wait_asked_for(response: httpx.Response) -> int | None:
    """Seconds to wait before asking again, or None where asking again would not help."""
    told = response.headers.get("Retry-After", "")
    if response.status_code in (429, 503) and told.isdecimal():
        return int(told)
    return LOCK_OUT_SECONDS if response.status_code == 429 else None


def _refusal(address: str, response: httpx.Response) -> str:
    if response.status_code == 429:
        return f"{address} is limiting how often it may be asked (HTTP 429). {_BY_HAND}"
    return f"{address} refused the request (HTTP {response.status_code} {response.reason_phrase}). {_BY_HAND}"
