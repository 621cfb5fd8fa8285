"""A decklist while it is being read."""

from attrs import Factory, define

from rulewright.cards.decklists.decklist import DeckEntry, Decklist, DeckProblem


@define
class DeckDraft:
    entries: list[DeckEntry] = Factory(list)
    problems: list[DeckProblem] = Factory(list)
    title: str | None = None

    def add(self, entry: DeckEntry) -> None:
        if not entry.name:
            self.error("The card's name is missing.", entry.line)
        elif entry.count == 0:
            self.warn(f"{entry.name} has a count of 0, so it is not in the list.", entry.line, entry.name)
        else:
            self.entries.append(entry)

    def error(self, message: str, line: int | None, card: str | None = None) -> None:
        self.problems.append(DeckProblem("error", message, card, line))

    def warn(self, message: str, line: int | None, card: str | None = None) -> None:
        self.problems.append(DeckProblem("warning", message, card, line))

    def finish(self, format: str) -> Decklist:
        if not self.entries and not any(problem.severity == "error" for problem in self.problems):
            self.error("The list holds no cards. Write one on each line, such as `4 Opt`.", 1)
        problems = sorted(self.problems, key=lambda problem: problem.line or 0)
        return Decklist(format, tuple(self.entries), tuple(problems), self.title)
