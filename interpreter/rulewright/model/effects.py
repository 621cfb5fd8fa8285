"""What a piece of code may do, and which fields it reads, through everything that it calls."""

from collections.abc import Callable, Iterator
from typing import Any

from rulewright.model.code import Attribute, Call, Const, Dispatch, Effect, Native, Routine, Store
from rulewright.support.problems import Place

_BRANCHES, _LEAVES = (tuple, list), (Const, Place)


def parts(code: Any) -> Iterator[Any]:
    """Every expression and statement within some code."""
    pending = [code]
    while pending:
        part = pending.pop()
        if isinstance(part, _BRANCHES) and type(part) not in _LEAVES:
            yield part
            pending.extend(part)


def rewritten(code: Any, change: Callable[[Any], Any]) -> Any:
    """The code with each part changed, innermost first. What does not change stays the very same object."""
    if not isinstance(code, _BRANCHES) or type(code) in _LEAVES:
        return code
    inner = [rewritten(part, change) for part in code]
    if any(new is not old for new, old in zip(inner, code, strict=True)):
        code = type(code)(*inner) if hasattr(code, "_fields") else type(code)(inner)
    return change(code)


class Effects:
    def __init__(self) -> None:
        self._direct: dict[Routine, tuple[Effect, set[Routine]]] = {}
        self._total: dict[Routine, Effect] = {}
        self._versions: dict[tuple[Any, ...], list[Routine]] = {}
        self._is_open: dict[frozenset[Any], bool] = {}

    def is_open(self, call: Any) -> bool:
        """Whether a pattern that has been put off may have its own version, which is not among the callees."""
        if not isinstance(call, Dispatch):
            return False
        if call.kinds not in self._is_open:
            self._is_open[call.kinds] = any(each.has_deferred_patterns for kind in call.kinds for each in kind.family())
        return self._is_open[call.kinds]

    def _is_open_verb(self, call: Any) -> bool:
        """Such a version of a verb may do anything. One of a formula is held to what the other versions do."""
        return self.is_open(call) and not any(call.key in kind.fields for kind in call.kinds)

    def callees(self, call: Any) -> list[Routine]:
        if not isinstance(call, Dispatch):
            return [call.routine] if isinstance(call, Call) else []
        if (key := call[:2]) not in self._versions:
            self._versions[key] = list({each: None for kind in call.kinds for each in kind.versions(call.key)})
        return self._versions[key]

    def of(self, code: Any) -> Effect:
        effect, callees = self._scan(code)
        for routine in callees:
            effect |= self.of_routine(routine)
        return effect

    def of_routine(self, routine: Routine) -> Effect:
        if routine not in self._total:
            effect = Effect.PURE
            for reached in self._reachable(routine):
                effect |= self._total.get(reached, self._own(reached)[0])
                if effect == Effect.ANY:
                    break
            self._total[routine] = effect
        return self._total[routine]

    def pauses(self, call: Any) -> bool:
        """Whether this very call can pause, leaving its arguments aside."""
        if isinstance(call, Native):
            return Effect.PAUSES in call.effect
        return self._is_open_verb(call) or any(Effect.PAUSES in self.of_routine(each) for each in self.callees(call))

    def fields_read(self, routine: Routine) -> set[str]:
        code = [reached.body.statements for reached in self._reachable(routine, everything=True)]
        modified = [part.arguments[1] for part in parts(code) if isinstance(part, Native) and part.name == "modified"]
        stored = {part.name for part in parts(code) if isinstance(part, Attribute)}
        return stored | {name.value for name in modified if isinstance(name, Const)}

    def _reachable(self, routine: Routine, everything: bool = False) -> Iterator[Routine]:
        seen, pending = {routine}, [routine]
        while pending:
            current = pending.pop()
            yield current
            if everything or current not in self._total:
                fresh = self._own(current)[1] - seen
                seen |= fresh
                pending += fresh

    def _own(self, routine: Routine) -> tuple[Effect, set[Routine]]:
        if routine not in self._direct:
            self._direct[routine] = self._scan(routine.body.statements)
        return self._direct[routine]

    def _scan(self, code: Any) -> tuple[Effect, set[Routine]]:
        effect, callees = 0, set()
        for part in parts(code):
            if isinstance(part, Native):
                effect |= part.effect.value
            elif isinstance(part, Store):
                effect |= Effect.CHANGES.value
            elif isinstance(part, Call | Dispatch):
                callees.update(self.callees(part))
                effect |= Effect.ANY.value if self._is_open_verb(part) else 0
        return Effect(effect), callees
