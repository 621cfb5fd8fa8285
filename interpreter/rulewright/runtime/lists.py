"""The built-in functions on lists and tallies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NoReturn

from rulewright.model.dice import Number
from rulewright.model.values import RuleFailure, Tally, Thing, Zone, as_text, texts_of
from rulewright.runtime.machine import Machine
from rulewright.runtime.numbers import whole
from rulewright.support import limits
from rulewright.support.english import counted, listed

Items = tuple[Any, ...]
Keyed = Sequence[tuple[Any, Any]]
_ITEMS_PER_STEP = 32
# Up to this length, looking along a list is quicker than making a set of it.
_SHORT = 32
_KEY = itemgetter(0)


def too_long() -> NoReturn:
    raise RuleFailure(f"this list would have more than {limits.LIST_LENGTH:,} items")


def _bounded(length: int) -> int:
    return too_long() if length > limits.LIST_LENGTH else length


def walked(g: Machine, items: Items) -> Items:
    g.fuel -= len(items)
    if g.fuel < 0:
        g.spend()
    return items


def weighed(g: Machine, value: Any) -> Any:
    size = len(value.items if type(value) is Tally else value)
    if size >= _ITEMS_PER_STEP:
        g.spend(size // _ITEMS_PER_STEP)
    return value


def as_list(value: Any) -> Items:
    return () if value is None else (value,)


def first(items: Items) -> Any:
    return items[0] if items else None


def last(items: Items) -> Any:
    return items[-1] if items else None


def top(items: Items, count: Number) -> Items:
    return items[: max(whole(count), 0)]


def skip(items: Items, count: Number) -> Items:
    return items[max(whole(count), 0) :]


def item(items: Items, number: Number) -> Any:
    if type(number) is int and 0 < number <= len(items):
        return items[number - 1]
    if not 1 <= number <= len(items):
        raise RuleFailure(f"this list has {counted(len(items), 'item')}, so there is no number {as_text(number)}")
    return items[whole(number) - 1]


def with_item(items: Items | Tally, key: Any, value: Any) -> Items | Tally:
    if isinstance(items, Tally):
        return Tally([*items.counts.items(), (key, value - count_of(items, key))])
    item(items, key)
    return (*items[: whole(key) - 1], value, *items[whole(key) :])


def position(wanted: Any, items: Items) -> int:
    return items.index(wanted) + 1 if wanted in items else 0


def after(wanted: Any, items: Items) -> Any:
    """The next one round. After one that is not there comes the first."""
    try:
        return items[items.index(wanted) + 1 - len(items)]
    except ValueError:
        return first(items)


def before(wanted: Any, items: Items) -> Any:
    return after(wanted, items[::-1])


def starting_with(wanted: Any, items: Items) -> Items:
    at = max(position(wanted, items) - 1, 0)
    return items[at:] + items[:at]


def reverse(items: Items) -> Items:
    return items[::-1]


def distinct(items: Items) -> Items:
    return tuple(dict.fromkeys(items))


def shared(items: Items, others: Items) -> Items:
    among = others if len(others) <= _SHORT else set(others)
    return tuple([each for each in items if each in among])


def shuffled(g: Machine, items: Items) -> Items:
    return tuple([items[at] for at in g.chance.order(len(items))]) if len(items) > 1 else items


def random(g: Machine, items: Sequence[Any]) -> Any:
    if len(items) < 2:
        return items[0] if items else None
    return items[g.chance.pick(len(items))]


def repeated(value: Any, count: Number) -> Items:
    return (value,) * _bounded(whole(count))


def numbers(g: Machine, low: Number, high: Number) -> Items:
    g.spend(_bounded(max(whole(high) - whole(low), 0)))
    return tuple(range(whole(low), whole(high) + 1))


def flatten(groups: Sequence[Items]) -> Items:
    _bounded(sum(map(len, groups)))
    return tuple(chain.from_iterable(groups))


def tally(items: Items) -> Tally:
    return Tally((each, 1) for each in items)


def count_of(counts: Tally, key: Any) -> Number:
    count: Number = counts.totals_.get(key, 0)
    return count


def total(counts: Tally) -> Number:
    return sum(counts.counts.values())


def plus(items: Items, more: Items) -> Items:
    return items + more if len(items) + len(more) <= limits.LIST_LENGTH else too_long()


def plus_counts(counts: Tally, more: Tally) -> Tally:
    return Tally([*counts.counts.items(), *more.counts.items()])


def minus(items: Any, fewer: Any) -> Any:
    """Takes away one for each that is named, as far as there are any."""
    if isinstance(items, Tally):
        return Tally((key, max(count - fewer.counts.get(key, 0), 0)) for key, count in items.counts.items())
    if len(fewer) == 1:
        at = items.index(fewer[0]) if fewer[0] in items else len(items)
        return items[:at] + items[at + 1 :]
    owed, left = Counter(fewer), []
    for each in items:
        if owed.get(each):
            owed[each] -= 1
        else:
            left.append(each)
    return tuple(left)


def is_among(value: Any, items: Items) -> bool:
    return value in items or (isinstance(value, Thing) and value.origin_ in items)


def has_entry(items: Items, entry: Thing) -> bool:
    return entry in [each.origin_ for each in items if each is not None]


def is_in_zone(thing: Thing | None, zone: Zone) -> bool:
    return thing is not None and thing.zone is zone


def in_order(pairs: Keyed) -> Items:
    return tuple([each for _, each in sorted(pairs, key=_KEY)])


def highest(pairs: Keyed) -> Any:
    return max(pairs, key=_KEY)[1] if pairs else None


def lowest(pairs: Keyed) -> Any:
    return min(pairs, key=_KEY)[1] if pairs else None


def keep_highest(pairs: Keyed) -> Items:
    best = max(map(_KEY, pairs), default=None)
    return tuple([each for key, each in pairs if key == best])


def keep_lowest(pairs: Keyed) -> Items:
    best = min(map(_KEY, pairs), default=None)
    return tuple([each for key, each in pairs if key == best])


def min_of(values: Items) -> Number:
    least: Number = min(values, default=0)
    return least


def max_of(values: Items) -> Number:
    most: Number = max(values, default=0)
    return most


def join(items: Items, between: str) -> str:
    """With "and" or "or", as a sentence has it. With anything else, that between each two."""
    texts = texts_of(items, len(between))
    return listed(texts, between) if between in ("and", "or") else between.join(texts)
