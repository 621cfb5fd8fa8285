"""A simulation's results, laid out once for the terminal, a web page and a PDF, and as JSON and CSV."""

from __future__ import annotations

import csv
import io
import math
import unicodedata
from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import attrs

from rulewright.simulation.experiments import Trial
from rulewright.simulation.findings import LENGTH, WINS, Figure, Findings, percent
from rulewright.simulation.intervals import Estimate
from rulewright.simulation.runs import Results
from rulewright.simulation.stand_ins import substitutes
from rulewright.simulation.totals import NOT_MODELLED, SHARE_NOT_MODELLED, SIDE_WINS
from rulewright.support.english import counted, listed
from rulewright.support.printable import printable

_LENGTH_BANDS = 12
_MOST_ROWS = 120


class Bar(NamedTuple):
    """`start` to `end` is the bar and `low` to `high` its interval, each as a share of the chart's width."""

    label: str
    value: str
    interval: str
    n: str
    start: float
    end: float
    low: float | None = None
    high: float | None = None


@attrs.frozen
class Section:
    title: str
    lines: list[str] = attrs.Factory(list)
    bars: list[Bar] = attrs.Factory(list)
    # Commands, messages and rules, to be shown as they are.
    code: str = ""
    # What is said after the chart.
    notes: list[str] = attrs.Factory(list)


class Printable(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def opening(self) -> list[str]: ...
    @property
    def sections(self) -> list[Section]: ...
    def as_json(self) -> dict[str, Any]: ...


def _figure_text(value: float, form: str, is_change: bool) -> str:
    sign = "+" if is_change else ""
    if form == "rate":
        return f"{value * 100:+.1f}" if is_change else percent(value)
    return f"{value:{sign},.{1 if abs(value) >= 100 else 2}f}" if abs(value) < 1e12 else f"{value:{sign}.3g}"


def chart(title: str, rows: list[tuple[str, str, Estimate]], lines: list[str], is_change: bool = False) -> Section:
    if len(rows) > _MOST_ROWS:
        lines = [*lines, f"{len(rows) - _MOST_ROWS:,} more rows are in the CSV and the JSON."]
    rows = rows[:_MOST_ROWS]
    reach = [0.0, *(each for _, _, estimate in rows for each in estimate[:3] if each is not None)]
    all_rates = not is_change and all(form == "rate" for _, form, _ in rows)
    left, right = (0.0, 1.0) if all_rates else (min(reach), max(reach))
    if is_change:
        left, right = -max(-left, right), max(-left, right)

    def place(value: float) -> float:
        return min(max((value - left) / (right - left or 1), 0), 1)

    bars = []
    for label, form, (value, low, high, count) in rows:
        ends = [] if low is None or high is None else [low, high]
        interval = " to ".join(_figure_text(end, form, is_change) for end in ends)
        text = _figure_text(value, form, is_change)
        start, end = sorted([place(0), place(value)])
        bars.append(Bar(label or "All", text, interval, f"{count:,}" if count else "", start, end, *map(place, ends)))
    return Section(title, lines, bars)


def _histogram(lengths: Counter[int]) -> list[Bar]:
    low, high = min(lengths), max(lengths)
    rough = max((high - low + 1) / _LENGTH_BANDS, 1)
    power = 10 ** int(math.log10(rough))
    width = next(step * power for step in (1, 2, 5, 10) if step * power >= rough)
    bands: Counter[int] = Counter()
    for answers, games in lengths.items():
        bands[answers // width] += games
    return [
        Bar(
            f"{band * width:,}" + (f" to {(band + 1) * width - 1:,}" if width > 1 else ""),
            percent(bands[band] / lengths.total()),
            "",
            f"{bands[band]:,}",
            0,
            bands[band] / max(bands.values()),
        )
        for band in range(low // width, high // width + 1)
    ]


def _prefixed(trial: Trial, text: str) -> str:
    return f"{trial.label}: {text}" if trial.label else text


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    first = unicodedata.normalize("NFKC", value).lstrip()[:1]
    return "'" * (first in ("=", "+", "-", "@")) + printable(value)


@attrs.frozen(slots=False)
class Report:
    trials: list[Trial]
    results: Results
    seed: int
    most_answers: int
    party: list[str]

    @cached_property
    def variants(self) -> list[tuple[Trial, Findings]]:
        pairs = zip(self.trials, self.results.totals, strict=True)
        return [(trial, Findings(totals, trial.variant.players, trial.tested)) for trial, totals in pairs]

    @property
    def title(self) -> str:
        rules = self.trials[-1].program.rules
        return rules.main.title

    def _stand_ins(self, trial: Trial, found: Findings) -> str:
        sides = found.too_little_modelled
        return substitutes(trial.program, [name for side in sides for name in found.not_modelled.get(side, ())])

    @cached_property
    def stand_ins(self) -> str:
        """For every variant at once: they have the same opening lines, and often the same cards."""
        blocks = [block for pair in self.variants for block in self._stand_ins(*pair).strip().split("\n\n")]
        return "\n\n".join(dict.fromkeys(filter(None, blocks)))

    def as_json(self) -> dict[str, Any]:
        variants = [
            {
                **found.as_json(),
                "label": trial.label,
                "settings": trial.chosen.settings,
                "strategy": trial.variant.strategy,
                "own_strategies": sorted(found.totals.strategies),
                "replay": trial.replay("SEED"),
            }
            for trial, found in self.variants
        ]
        return {
            **variants[0],
            "seed": self.seed,
            "stopped": self.results.stopped or None,
            "party": self.party,
            "stand_ins": self.stand_ins or None,
            **({"variants": variants} if self.trials[0].label else {}),
        }

    def as_csv(self) -> str:
        text = io.StringIO()
        table = csv.writer(text)
        changes = [f"change_{each}" for each in ("value", "low", "high")]
        table.writerow(["variant", "strategies", "topic", "label", *Estimate._fields, *changes])
        for trial, found in self.variants:
            totals = found.totals
            counts = {"Played": totals.games, "Unfinished": totals.unfinished.count, "Failed": found.failed}
            rows: list[tuple[Any, ...]] = [("Games", label, count) for label, count in counts.items()]
            rows += [(each.topic, each.label, *each.estimate, *(each.change or ())[:3]) for each in found.figures]
            rows += [(NOT_MODELLED, side, name) for side, names in found.not_modelled.items() for name in names]
            rows.append(("Verdict", "", found.verdict or found.withheld))
            strategies = ", ".join(dict.fromkeys([trial.variant.strategy or "random", *sorted(totals.strategies)]))
            for row in rows:
                table.writerow(map(_cell, [trial.label, strategies, *row, *[None] * (9 - len(row))]))
        return text.getvalue()

    def _each(self, texts: list[str]) -> list[str]:
        """One line if every variant says the same, or else one for each."""
        if len(set(texts)) == 1:
            return [text for text in texts[:1] if text]
        return [_prefixed(trial, text) for trial, text in zip(self.trials, texts, strict=True) if text]

    @property
    def opening(self) -> list[str]:
        games = f"{self.results.games:,} game{'s' * (self.results.games != 1)}"
        each = f" of each of {len(self.trials)} variants, on the same seeds" if len(self.trials) > 1 else ""
        lines = [f"{games}{each}, from seed {self.seed}. Intervals are at 95% confidence."]
        lines += [f"{self.results.stopped} These are the games that were done."] if self.results.stopped else []
        lines += [f"The party is {listed(self.party)}."] if self.party else []
        return lines + self._each([self._who_played(trial, found) for trial, found in self.variants])

    def _who_played(self, trial: Trial, found: Findings) -> str:
        strategy, own = trial.variant.strategy, sorted(found.totals.strategies)
        how = f"by the strategy {strategy}" if strategy else "at random, since the rules have no strategy"
        automated = f" Automated players used {listed(own)}." if own else ""
        return f"{counted(found.players, 'player')}, played {how}.{automated}"

    @cached_property
    def sections(self) -> list[Section]:
        verdicts = [_prefixed(trial, found.verdict or found.withheld) for trial, found in self.variants]
        sections = [Section("Verdict", verdicts), *self._charts(), *self._troubles()]
        unread = [
            " ".join(f"{side or 'Cards'}: {'; '.join(names)}." for side, names in found.not_modelled.items())
            for _, found in self.variants
        ]
        if any(unread):
            sections.append(Section(NOT_MODELLED, ["These played without some of their text.", *self._each(unread)]))
        if self.stand_ins:
            how = "Put these in a file, edit them, and add it with --with. -o FILE.rules writes that file."
            sections.append(Section("Stand-ins", [how], code=self.stand_ins))
        replay = "\n".join(trial.replay(self.seed) for trial in self.trials)
        return [
            *sections,
            Section("Replay", ["This is the first game. Any other plays from its own seed."], code=replay),
        ]

    def _charts(self) -> list[Section]:
        topics: dict[str, dict[str, list[tuple[str, Figure]]]] = {}
        for trial, found in self.variants:
            for figure in found.figures:
                label = ", ".join(filter(None, [figure.label, trial.label]))
                topics.setdefault(figure.topic, {}).setdefault(figure.label, []).append((label, figure))
        charts = []
        for topic, labels in topics.items():
            rows = [row for each in labels.values() for row in each]
            if topic == SHARE_NOT_MODELLED and not any(each.estimate.value for _, each in rows):
                charts.append(Section(topic, [f"No cards, for {listed([label or 'any side' for label in labels])}."]))
                continue
            lines = ["Of the games that came to an end."] if topic == WINS else []
            if topic == SIDE_WINS:
                lines = ["Of the games that each side finished. A draw is a win for no side."]
            if topic == LENGTH:
                lines = self._each([_length_line(found) for _, found in self.variants])
            charts.append(chart(topic, [(label, each.form, each.estimate) for label, each in rows], lines))
            if changes := [(label, each.form, each.change) for label, each in rows if each.change]:
                unit = ", in percentage points" if changes[0][1] == "rate" else ""
                note = f"Seed by seed{unit}. An interval that leaves out 0 shows a real change."
                charts.append(chart(f"{topic}: change from {self.trials[0].label}", changes, [note], True))
            if topic == LENGTH and len(self.trials) == 1 and len(lengths := self.results.totals[0].lengths) > 1:
                charts.append(Section("Games by their answers", bars=_histogram(lengths)))
        return charts

    def _troubles(self) -> list[Section]:
        sections = []
        for trial, found in self.variants:
            cases = [("Errors", "stopped with this error", each) for each in found.totals.errors.items()]
            if found.totals.faults.count:
                what = "had to be played again, slowly, after a fault in Rulewright itself; please report it"
                cases.append(("Faults in the optimiser", what, (found.totals.first_fault, found.totals.faults)))
            if found.totals.unfinished.count:
                what = f"had not ended after {self.most_answers:,} answers"
                cases.insert(0, ("Unfinished games", what, ("", found.totals.unfinished)))
            for title, what, (message, seeds) in cases:
                which = "Seeds" if seeds.count == len(seeds.first) else "The first seeds"
                named = f" {which}: {', '.join(map(str, seeds.first))}." if seeds.first else ""
                line = _prefixed(trial, f"{counted(seeds.count, 'game')} {what}.{named}")
                code = "\n".join(filter(None, [message, *map(trial.replay, seeds.first[:1])]))
                sections.append(Section(title, [line], code=code))
        return sections


def _length_line(found: Findings) -> str:
    if not found.lengths:
        return ""
    return (
        "From {shortest:,} to {longest:,} answers. Half of games end within {median:,}, "
        "and nine in ten within {nine_in_ten:,}."
    ).format(**found.lengths)
