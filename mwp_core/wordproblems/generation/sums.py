"""Stories of adding and taking away: change, combine and compare."""

from collections.abc import Callable
from fractions import Fraction
from itertools import permutations

from mwp_core.wordproblems.generation import lexicon
from mwp_core.wordproblems.generation.cells import (
    IN_ALL,
    Cell,
    compare,
    counting,
    drawn_sizes,
    some_kinds,
    verb,
)
from mwp_core.wordproblems.generation.world import World


def _ledger(
    w: World, start: Cell, changes: list[tuple[int, Cell]], end: Callable[[int], Cell]
) -> Cell:
    """A start, gains and losses, and an end, with the comparisons between them."""
    gains, losses = ([c.amount for sign, c in changes if sign == s] for s in (1, -1))
    start.amount.value += sum(a.value for a in losses) * (w.rng.random() < 0.5 or not gains)
    start.amount.value = max(
        start.amount.value, sum((a.value for a in losses), Fraction(w.rng.randint(1, 9)))
    )
    last = end(int(start.amount.value + sum(sign * c.amount.value for sign, c in changes)))
    last.amount.vague = ""
    for cell in (start, *(cell for _, cell in changes)):
        cell.amount.always = True
    if w.rng.random() < 0.2:  # the start is told last
        start.amount.told += " (at first|to begin with|at the start|before all that)"
        start.amount.vague = ""
        w.amounts.append(w.amounts.pop(w.amounts.index(start.amount)))
    if gains and losses:
        w.relate("+", w.total("+", [start.amount, *gains], "", ""), last.amount, *losses)
    else:
        whole, part = (last, start) if gains else (start, last)
        w.relate("+", whole.amount, part.amount, *gains, *losses)
    for a, b in permutations([start] * (w.rng.random() < 0.3) + [c for _, c in changes], 2):
        compare(w, a, b)
    return last


def possessions(w: World) -> None:
    """Someone gets and loses things of one or two kinds."""
    rng, size, family = w.rng, drawn_sizes(w), w.rng.choice(lexicon.FAMILIES)
    p, q, w.in_order = w.person(), w.person(), True
    owner = str(p) if rng.random() < 0.85 else w.one("the shop, the school, the club, the farmer")
    kinds, name = some_kinds(w, family, rng.choice([1, 1, 2]))
    had = w.say("(had|had|had|has|started with|owned)")
    first = w.say("(at first|to begin with|at the start|originally|initially|in the beginning)")
    starts = [
        counting(
            w,
            size(),
            k,
            f"{owner} {had} # {k}",
            f"did {owner} have {first}",
            f"{owner} had {first}",
        )
        for k in kinds
    ]
    signs = [rng.choice([1, -1]) for _ in range(rng.choice([1, 1, 2, 2, 2, 3]))]
    verbs = {1: w.pick(family.gains, 3), -1: w.pick(family.losses, 3)}
    same, times = rng.random() < 0.25, [*rng.choice(lexicon.TIMES), ""]
    changes: dict[str, list[tuple[int, Cell]]] = {kind: [] for kind in kinds}
    for n, sign in enumerate(signs):
        base, past, rest = verb(verbs[sign][0 if same else n])
        rest += f" {times[n]}" * same
        lead = w.say("(|||then |later |after that |next )") * (n > 0 and not same)
        who, other = owner, w.one([str(q), f"{p.his} {w.one(lexicon.RELATIVES)}"])
        if owner == str(p) and not same and (turn := rng.random()) < 0.3:
            if turn < 0.15:
                base, past = ("give", "gave") if sign < 0 else ("get", "got")
                rest = f"{'to' if sign < 0 else 'from'} {other}"
            else:
                who, (base, past) = other, ("take", "took") if sign < 0 else ("give", "gave")
                rest = f"{'from' if sign < 0 else 'to'} {p}"
        for kind in kinds if rng.random() < 0.4 else w.pick(kinds, 1):
            bare = "(of them|)" if sign < 0 else f"(more|more {kind}|new ones|new {kind})"
            noun = f"({kind}|{bare})" if len(kinds) == 1 else kind
            told, tail = f"{lead}{who} {past} # {noun} {rest}", f"did {who} {base} {rest}"
            cell = counting(w, size(), kind, told, tail, f"{who} {past} {rest}")
            changes[kind].append((sign, cell))
    ends = []
    for kind, start in zip(kinds, starts, strict=True):
        if not changes[kind]:
            start.amount.asked = ""
            ends.append(Cell(start.amount, kind, f"does {owner} have now", f"{owner} has now"))
            continue
        left = "(left|left|now|remaining)" if changes[kind][-1][0] < 0 else "(now|now|in the end)"
        told = f"(now {owner} has # {kind}|{owner} (has|had) # {kind} {left}|{owner} ended up with # {kind})"

        def end(value: int, kind: str = kind, told: str = told, left: str = left) -> Cell:
            cell = counting(w, value, kind, told, f"does {owner} have now", f"{owner} has now")
            cell.amount.asked = f"How many {kind} ((does|will) {owner} have {left}|does {owner} still have|did {owner} end up with)"
            return cell

        ends.append(_ledger(w, start, changes[kind], end))
        if same and len(alike := [c.amount for s, c in changes[kind] if s == signs[0]]) > 1:
            base, past, rest = verb(verbs[signs[0]][0])
            w.total("+", alike, "", f"How many {kind} did {owner} {base} {rest} {IN_ALL}")
    if len(kinds) == 2:
        for a, b in [*permutations(ends), *permutations(starts)]:
            compare(w, a, b)
        both = f"({name}|{kinds[0]} and {kinds[1]})"
        w.total(
            "+", [c.amount for c in ends], "", f"How many {both} does {owner} have now (|{IN_ALL})"
        )
    elif owner == str(p):
        w.amount(size(), f"{w.person()} (has|had) # {kinds[0]}", "")
        other = w.one([thing for thing in family.things if thing not in kinds[0]])
        w.amount(size(), f"{owner} also (has|had|saw) # {other}", "")


def crowds(w: World) -> None:
    """People or animals come and go."""
    rng, size, w.in_order = w.rng, drawn_sizes(w), True
    beings, name, places, comings, goings = rng.choice(lexicon.CROWDS)
    kinds, place = w.pick(beings, rng.choice([1, 2, 2])), w.one(places)
    first = w.say("(at first|to begin with|at the start|originally|before that)")
    told = w.say(
        f"(there were # @ {place}|there were # @ {place}|# @ were (waiting |sitting |){place})"
    )
    starts = [
        counting(w, size(), k, told.replace("@", k), f"were {place} {first}", f"were there {first}")
        for k in kinds
    ]
    changes: dict[str, list[tuple[int, Cell]]] = {kind: [] for kind in kinds}
    for sign in rng.sample([1, -1], rng.choice([1, 2])):
        _, past, rest = verb(w.one(comings if sign > 0 else goings))
        for kind in w.pick(kinds, rng.choice([1, 1, 2])):
            noun = f"({kind}|{f'more {kind}' if sign > 0 or len(kinds) > 1 else 'of them'})"
            told = f"(|then |later |soon )# {noun if sign > 0 or len(kinds) == 1 else kind} {past} {rest}"
            changes[kind].append((sign, counting(w, size(), kind, told, *[f"{past} {rest}"] * 2)))
    ends = []
    for kind, start in zip(kinds, starts, strict=True):
        now = f"are {place} now", "are there now"
        if not changes[kind]:
            start.amount.asked = ""
            ends.append(Cell(start.amount, kind, *now))
            continue
        told = (
            f"(now there are # {kind} {place}|there (are|were) # {kind} {place} (now|afterwards))"
        )
        ends.append(_ledger(w, start, changes[kind], lambda n: counting(w, n, kind, told, *now)))  # noqa: B023
        if all(sign < 0 for sign, _ in changes[kind]):
            ends[-1].amount.asked = f"How many {kind} (are left|remain|are still|stayed) (|{place})"
    if len(kinds) == 2:
        for a, b in permutations(ends):
            compare(w, a, b)
        asked = f"How many ({name}|{' and '.join(kinds)}) are {place} now (|{IN_ALL})"
        w.total("+", [c.amount for c in ends], "", asked)


def table(w: World) -> None:
    """Counts by person, time, place, verb or kind, with their totals and differences."""
    rng, size, p = w.rng, drawn_sizes(w), w.person()
    family = rng.choice(lexicon.FAMILIES)
    kinds, name = some_kinds(w, family, rng.choice([1, 2, 2, 3]))
    verbs = w.pick([*family.deeds, "have/had", "have/had"], 3)
    if rng.random() < 0.35:
        deeds, units = rng.choice(lexicon.WORK)
        verbs, kinds, name = w.pick(deeds, 3), w.pick(units, 2 if " of " in units else 1), ""
    rows = rng.choice([1, 2, 2, 2, 3]) if len(kinds) > 1 else rng.choice([2, 3, 3])
    axis = rng.choice(["person", "person", "time", "time", "place", "verb"])
    base, past, _ = verb(verbs[0])
    frames = []  # for each row: its label, and the words before and after the things
    if axis == "place" and name:
        be = w.say("(are|were)")
        for place in w.pick(family.places, rows):
            frames.append(
                (place, f"there {be}", place, f"{be} (there |){place}", f"(|there {be} ){place}")
            )
    elif axis == "person":
        for who in [p, *(w.person() for _ in range(rows - 1))]:
            frames.append(
                (str(who), f"{who} {past}", "", f"did {who} {base}", f"{who} (|did|{past})")
            )
    elif axis == "verb" and len(set(verbs[:rows])) == rows and "have/had" not in verbs:
        for base_, past_, _ in map(verb, verbs[:rows]):
            frames.append((base_, f"{p} {past_}", "", f"did {p} {base_}", f"{p.he} {past_}"))
    else:
        axis = "time"
        for time in rng.choice(lexicon.TIMES)[:rows]:
            frames.append(
                (time, f"{p} {past}", time, f"did {p} {base} {time}", f"(|{p.he} {past} ){time}")
            )
    grid = [
        [counting(w, size(), k, f"{lead} # {k} {rest}", tail, clause) for k in kinds]
        for _, lead, rest, tail, clause in frames
    ]
    if rng.random() < 0.25 and len(frames) > 1:
        times = rng.randint(2, 9)
        grid[0][0].amount.value = times * grid[1][0].amount.value
        told = f"{frames[0][1]} # as many {kinds[0]} {frames[0][2]} as {frames[1][4]}"
        factor = w.amount(
            times, told, f"How many times as many {kinds[0]} {frames[0][3]} as {frames[1][4]}"
        )
        factor.written = "twice" if times == 2 else f"{times} times"
        w.relate("*", grid[0][0].amount, grid[1][0].amount, factor)
    for (_, lead, rest, tail, _), row in zip(frames, grid, strict=True):
        for a, b in permutations(row, 2):
            more, fewer = (
                f"more {a.things} than {b.things}",
                f"(fewer|less) {b.things} than {a.things}",
            )
            compare(w, a, b, f"{lead} # ({more}|{fewer}) {rest}")
        for some in [row[:2], row][: len(row) - 1]:
            listed = " and ".join(c.things for c in some)
            things = f"({name}|{listed})" if name and some == row else listed
            told = f"{lead} (# {things} {rest} {IN_ALL}|a total of # {things} {rest})"
            w.total("+", [c.amount for c in some], told, f"How many {things} {tail} (|{IN_ALL})")
    for n, kind in enumerate(kinds):
        for (one, a), (two, b) in permutations(
            zip(frames, [row[n] for row in grid], strict=True), 2
        ):
            more = f"{one[1]} # more {kind} {one[2]} than {two[4]}"
            compare(w, a, b, f"({more}|{two[1]} # (fewer|less) {kind} {two[2]} than {one[4]})")
        every = list(range(len(frames)))
        for chosen in [rng.sample(every, min(2, len(every))), every][: len(every) - 1]:
            listed = " and ".join(frames[m][0] for m in chosen)
            label = (
                f"({listed}|{'they' if axis == 'person' else ''})"
                if len(chosen) == len(every)
                else listed
            )
            told, tail = {
                "person": (f"{listed} {past} # {kind} (together|{IN_ALL})", f"did {label} {base}"),
                "time": (f"{p} {past} # {kind} {listed} {IN_ALL}", f"did {p} {base} {label}"),
                "place": ("", f"are there {label}"),
                "verb": ("", f"did {p} {listed}"),
            }[axis]
            w.total(
                "+", [grid[m][n].amount for m in chosen], told, f"How many {kind} {tail} {IN_ALL}"
            )


def sizes(w: World) -> None:
    """Lengths, weights, prices and ages, compared."""
    things, units, told, asks, more, less = w.rng.choice(lexicon.SIZES)
    size, unit, names = drawn_sizes(w), w.one(units), w.pick(things, 3)
    if w.rng.random() < 0.5:
        names = [f"{w.person()}'s {names[0]}" for _ in names]
    else:
        names = [f"the {name}" for name in names]
    step = Fraction(1, w.rng.choice([1, 1, 1, 10, 4]))
    found = {
        n: w.amount(size() * step, f"{n} {told.replace('@', unit)}", f"{asks} {n}") for n in names
    }
    for a, b in permutations(names, 2):
        said = f"({a} is # {unit} {more} than {b}|{b} is # {unit} {less} than {a})"
        asked = f"(How much|How many {unit}) ({more} is {a} than {b}|{less} is {b} than {a})"
        w.gap(
            found[a],
            found[b],
            said,
            f"({asked}|{asked}|What is the difference between {a} and {b})",
        )
    noun = {"longer": "length", "heavier": "weight", "more expensive": "cost", "older": "age"}.get(
        more
    )
    if noun:
        both = f"the (total|combined) {noun} of {names[0]} and {names[1]}"
        w.total("+", [found[n] for n in names[:2]], f"{both} is # {unit}", f"What is {both}")


def targets(w: World) -> None:
    """What is needed, what is done so far and what remains, for one or two things."""
    rng, size, p = w.rng, drawn_sizes(w), w.person()
    family = rng.choice(lexicon.FAMILIES)
    deeds, units = rng.choice(
        [*lexicon.WORK, *[(", ".join(family.deeds), ", ".join(family.things))] * 8]
    )
    base, past, _ = verb(w.one(deeds))
    must, wholes, rests = w.say("(needs|has|wants|plans|was asked)"), [], []
    for kind in w.pick(units, rng.choice([1, 2])):
        done = counting(
            w,
            size(),
            kind,
            f"{p} (already {past}|{past}) # {kind} (|so far)",
            f"did {p} {base} (already|so far)",
            f"{p.he} already {past}",
        )
        rest = counting(
            w,
            size(),
            kind,
            f"{p} still (has|needs) to {base} # (more |){kind}",
            f"does {p} still (have|need) to {base}",
            f"{p.he} still has to {base}",
        )
        rest.amount.asked, rest.amount.vague = (
            f"({rest.amount.asked}|How many more {kind} (does {p} (need|have) to|must {p}) {base})",
            "",
        )
        whole = counting(
            w,
            int(done.amount.value + rest.amount.value),
            kind,
            f"{p} {must} to {base} # {kind}",
            f"did {p} have to {base} {IN_ALL}",
            "in all",
        )
        w.amounts.insert(0, w.amounts.pop())
        w.relate("+", whole.amount, done.amount, rest.amount)
        compare(w, done, rest)
        compare(w, rest, done)
        wholes.append(whole)
        rests.append(rest)
    for a, b in [*permutations(wholes, 2), *permutations(rests, 2)]:
        compare(w, a, b)
    w.amount(size(), f"({w.person()} {past} # {wholes[0].things}|{p} has # days to do it)", "")
    w.in_order = True
