"""Groups the islands that need each other, as the quarters of a pulsar do."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

Contact: TypeAlias = tuple[tuple[int, int], ...]
"""The islands around a cell that stays dead, each with its part of the cell's neighbourhood."""
Group: TypeAlias = frozenset[int]
Grouping: TypeAlias = dict[int, Group]
"""The group of each island."""

MAX_SEARCH = 200_000
"""How many contacts and islands the search of one component may look at."""


def finest_grouping(
    islands: Sequence[int],
    contacts: Sequence[Contact],
    table: bytes,
    name: Callable[[Group], str],
    poll: Callable[[], object],
) -> list[Group]:
    """The most groups of which none, alone, would give a birth at a contact.

    A tie goes to the groups whose names come first, so that it does not depend on which way up the
    cluster lies. `poll` is called now and then, and may raise.
    """
    contacts = [contact for contact in contacts if _can_give_birth(contact, table)]
    grouping = {island: frozenset([island]) for island in islands}
    while forced := [needs for needs in _needs(grouping, contacts, table) if len(needs) == 2]:
        grouping = _merged(grouping, forced)
        poll()

    # What is left falls into components: groups that are tied by contacts, and bear on no others.
    contacts = [contact for contact in contacts if len(_parts(grouping, contact)) > 2]
    components = _merged(grouping, (list(_parts(grouping, contact)) for contact in contacts))
    contacts_of = defaultdict(list)
    for contact in contacts:
        contacts_of[components[contact[0][0]]].append(contact)
    for component, its_contacts in contacts_of.items():
        choices = _fewest_merges(
            {island: grouping[island] for island in component}, its_contacts, table, poll
        )
        if len(choices) > 1:
            choices.sort(key=lambda choice: sorted(map(name, set(choice.values()))))
        grouping |= choices[0]
    return list(dict.fromkeys(grouping.values()))


def _fewest_merges(
    start: Grouping, contacts: list[Contact], table: bytes, poll: Callable[[], object]
) -> list[Grouping]:
    """The groupings that take the fewest merges, searched breadth first."""
    level, looked = [start], 0
    while looked < MAX_SEARCH:
        finished, following = [], {}
        for grouping in level:
            if needs := min(_needs(grouping, contacts, table), key=len, default=None):
                for other in needs[1:]:
                    merged = _merged(grouping, [[needs[0], other]])
                    following[frozenset(merged.values())] = merged
            else:
                finished.append(grouping)
            poll()
        if finished:
            return finished
        level = list(following.values())
        looked += len(level) * (len(contacts) + len(start))
    # The component is too large to search, so each group takes all that might be the one it needs.
    while unmet := list(_needs(start, contacts, table)):
        start = _merged(start, unmet)
        poll()
    return [start]


def _can_give_birth(contact: Contact, table: bytes) -> bool:
    configs = [config for _, config in contact]
    sizes = range(1, len(configs))
    return any(table[sum(some)] for size in sizes for some in combinations(configs, size))


def _parts(grouping: Grouping, contact: Contact) -> dict[Group, int]:
    parts: dict[Group, int] = defaultdict(int)
    for island, config in contact:
        parts[grouping[island]] |= config
    return parts


def _needs(grouping: Grouping, contacts: list[Contact], table: bytes) -> Iterator[list[Group]]:
    """For each wrong birth, the group that gives it, and then those of which it needs one."""
    for contact in contacts:
        parts = _parts(grouping, contact)
        for group, config in parts.items():
            if table[config]:
                yield [group, *(other for other in parts if other is not group)]


def _merged(grouping: Grouping, merges: Iterable[list[Group]]) -> Grouping:
    """A grouping in which the groups of each merge have become one."""
    linked = defaultdict(list)
    for first, *others in merges:
        for other in others:
            linked[first].append(other)
            linked[other].append(first)
    merged = dict(grouping)
    while linked:
        reached = [next(iter(linked))]
        for group in reached:
            reached += linked.pop(group, ())
        whole = frozenset().union(*set(reached))
        merged |= dict.fromkeys(whole, whole)
    return merged
