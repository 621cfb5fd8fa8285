"""Importing files of card data, and saying what became of every record."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO

from attrs import Factory, define

from rulewright.cards.index.writing import IndexWriter, writing_index
from rulewright.cards.sources.files import read_source
from rulewright.cards.sources.items import CardItem, SetItem, Skipped
from rulewright.support.errors import RulewrightError

# Told what is being worked on, the bytes done, and the bytes in all if that is known.
Progress = Callable[[str, int, int | None], None]

_RECORDS_BETWEEN_REPORTS = 200
_MOST_WARNINGS = 10


@define
class FileReport:
    file: str
    cards: int = 0  # Records, so a card counts once for each printing.
    tokens: int = 0
    sets: int = 0
    already_known: int = 0  # Records whose card keeps the wording of a fuller source.
    skipped: Counter[str] = Factory(Counter)
    warnings: list[str] = Factory(list)


@define
class ImportReport:
    """What each file gave, and what the whole index now holds."""

    files: list[FileReport]
    cards: int
    tokens: int
    sets: int
    warnings: list[str] = Factory(list)


def no_progress(label: str, done: int, total: int | None) -> None:
    """For callers with nobody watching."""


def import_files(*paths: Path, progress: Progress = no_progress) -> ImportReport:
    """Add the files to the index: all of them or, if one fails, none."""
    return import_named_files({str(path): path for path in paths}, progress)


def import_named_files(files: Mapping[str, Path], progress: Progress) -> ImportReport:
    with writing_index() as writer:
        reports = []
        for name, path in files.items():
            try:
                with path.open("rb") as file:
                    reports.append(_import_file(file, name, writer, progress))
            except OSError as error:
                raise RulewrightError(f"Cannot read {name}: {error.strerror}. Nothing was imported.") from error
            except UnicodeEncodeError as error:
                raise RulewrightError(
                    f"{name} holds half of a character, so it is damaged. Nothing was imported."
                ) from error
            except RulewrightError as error:
                raise RulewrightError(f"{error} Nothing was imported.") from error
        return ImportReport(reports, *writer.totals())


def _import_file(file: IO[bytes], name: str, writer: IndexWriter, progress: Progress) -> FileReport:
    if not file.seekable():
        raise RulewrightError(f"{name} is a pipe. Save the card data as a file, and import that.")
    size = os.fstat(file.fileno()).st_size
    report = FileReport(name)
    set_codes = set()
    for position, item in enumerate(read_source(file, name)):
        if position % _RECORDS_BETWEEN_REPORTS == 0:
            progress(name, file.tell(), size)
        match item:
            case CardItem(card=card):
                report.already_known += not writer.add_card(item)
                report.tokens += card.is_token
                report.cards += not card.is_token
            case SetItem():
                writer.add_set(item)
                set_codes.add(item.set.code)
            case Skipped(reason, detail):
                report.skipped[reason] += 1
                if detail and len(report.warnings) < _MOST_WARNINGS:
                    report.warnings.append(detail)
    report.sets = len(set_codes)
    if not (report.cards or report.tokens or report.sets):
        skipped = "".join(f" Skipped {reason}: {count}." for reason, count in report.skipped.items())
        first = f" The first is {report.warnings[0]}." if report.warnings else ""
        raise RulewrightError(f"{name} holds no cards and no sets.{skipped}{first}")
    progress(name, size, size)
    return report
