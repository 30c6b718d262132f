"""Stories of multiplying and dividing: equal groups, rates, prices and parts."""

from fractions import Fraction
from itertools import permutations

from mwp_core.wordproblems.generation import lexicon
from mwp_core.wordproblems.generation.cells import (
    IN_ALL,
    Cell,
    compare,
    counting,
    some_kinds,
    verb,
)
from mwp_core.wordproblems.generation.lexicon import plural, single
from mwp_core.wordproblems.generation.world import World


def groups(w: World) -> None:
    """Equal groups of one or two kinds of thing, perhaps nested, perhaps with some taken away."""
    rng, p, family = w.rng, w.person(), w.rng.choice(lexicon.FAMILIES)
    top = rng.choice([9, 12, 30, 99])
    kinds, name = some_kinds(w, family, rng.choice([1, 1, 2]))
    holder, style = w.one(family.holders), rng.choice(["has", "has", "puts", "shares", "whole"])
    if style == "shares":
        holder = w.one("friend, student, guest, cousin, neighbor, classmate, visitor")
    elif style == "whole":
        holder, name = w.one(lexicon.HOLDINGS).split(":")
        kinds = (
            [f"{t} {name}" for t in w.pick("big, small, new, old", 2)] if len(kinds) > 1 else [name]
        )
    hs, inside = plural(holder), "(in|on)" if holder in ("shelf", "tray", "page", "plate") else "in"
    many = {
        "has": (f"{p} (has|bought|filled|has) # {hs}", f"does {p} have", f"{p} has some {hs}"),
        "puts": (f"{p} (put|sorted|packed|arranged|divided) (them|the {name}) (equally |)into # {hs}",
                 f"(does {p} need|can {p} fill|did {p} use|are there)", ""),
        "shares": (f"({p} (shared|split|divided) (them|the {name}) (equally|evenly) among # {hs}|{p} has # {hs})",
                   f"(did {p} share them with|got some|are there)", f"{p} shared them among {p.his} {hs}"),
        "whole": (f"there (are|were) # {hs}", "(are there|are needed|will there be)", ""),
    }[style]  # fmt: skip
    count = w.amount(rng.randint(3, top), many[0], f"How many {hs} {many[1]}", many[2])
    each = f"(each|every) {holder} (has|holds|contains|can hold) # @|there are # @ {inside} (each|every) {holder}"
    where = f"(are {inside} each {holder}|does each {holder} have|are there per {holder})"
    if style == "shares":
        each = f"each {holder} (got|gets|received) # @|{p} (gave|gives) # @ to each {holder}"
        where = f"((did|does|will) each {holder} get|did {p} give to each {holder})"
    elif style == "puts":
        each += f"|{p} put # @ {inside} each {holder}|{p} (packs|arranges) them in {hs} of #"
    each = (
        w.say(f"({each})")
        if len(kinds) == 1
        else w.say(f"({each.rsplit('|', 3)[0] if style == 'puts' else each})")
    )
    owns, tail = (
        ("there are", "are there")
        if style == "whole"
        else (f"{p} (has|had)", f"(does|did) {p} have")
    )
    pers, totals = [], []
    for kind in kinds:
        pers.append(counting(w, rng.randint(2, top), kind, each.replace("@", kind), where, "each"))
        pers[-1].amount.vague = f"each {holder} (has|gets) the same number of {kind}"
        told, asked = (
            f"{owns} (# {kind}|# {kind} in all|a total of # {kind})",
            f"How many {kind} {tail} (|{IN_ALL})",
        )
        total = w.total("*", [count, pers[-1].amount], told, asked)
        w.amounts.insert(0, w.amounts.pop())
        totals.append(Cell(total, kind, tail, ""))
    w.in_order = style in ("puts", "shares")
    kind, total = kinds[0], totals[0].amount
    if len(kinds) == 2:
        for a, b in [*permutations(pers), *permutations(totals)]:
            compare(w, a, b)
        both = w.total("+", [c.amount for c in pers], "", f"How many {name} {where}")
        w.total("*", [count, both], "", f"How many ({name}|{' and '.join(kinds)}) {tail} {IN_ALL}")
    elif (twist := rng.random()) < 0.3 and style != "whole":
        base, past, rest = verb(w.one(family.losses))
        gone = w.amount(
            rng.randint(2, top),
            f"{p} {past} # (of them|{kind}) {rest}",
            f"How many {kind} did {p} {base} {rest}",
        )
        gone.vague, gone.always, w.in_order = gone.told.replace("#", "some"), True, True
        start = w.total(
            "+", [total, gone], f"{p} had # {kind}", f"How many {kind} did {p} have at first"
        )
        w.amounts[:] = [start, gone, *w.amounts[:-2]]
        total.told, total.asked = "", f"How many {kind} did {p} have left"
        count.told = count.told.replace("(them|", "(the rest|the remaining ones|the rest of ")
    elif twist < 0.45 and style == "has":
        loose = w.amount(
            rng.randint(2, top),
            f"{p} (also has|has) # (loose|extra|other) {kind}",
            f"How many loose {kind} does {p} have",
            f"{p} also has some loose {kind}",
        )
        w.total("+", [total, loose], total.told, total.asked)
        total.told, total.asked, loose.always = "", f"How many {kind} are in the {hs}", True
    elif twist < 0.6 and style in ("has", "whole"):
        outer = w.one("room, truck, building, warehouse, store")
        layers = w.amount(
            rng.randint(2, 12),
            f"there are # {plural(outer)}",
            f"How many {plural(outer)} are there",
        )
        inner = w.amount(
            count.value, f"each {outer} has # {hs}", f"How many {hs} are in each {outer}"
        )
        w.relate("*", count, layers, inner)
        count.value, total.value = count.value * layers.value, total.value * layers.value
    elif twist < 0.8 and style != "shares":
        which = w.one([holder, single(kind)])
        price = w.amount(
            rng.randint(2, 20),
            f"each {which} (costs|sells for) ($#|# dollars)",
            f"How much does each {which} cost",
        )
        told = f"the {plural(which)} cost $# {IN_ALL}"
        w.total(
            "*",
            [count if which == holder else total, price],
            told,
            f"How much (do all the {plural(which)} cost|money do they cost {IN_ALL})",
        )
    other = w.one([thing for thing in rng.choice(lexicon.FAMILIES).things if thing not in kind])
    w.amount(
        rng.randint(2, top),
        f"({p} (also |)has # {other}|each {holder} (comes with|also has) # {other})",
        "",
    )
    w.amount(
        rng.randint(2, top),
        f"(each {holder} weighs # pounds|{p} is # years old|it took # minutes)",
        "",
    )


def rates(w: World) -> None:
    """Things done in each unit of time, for one or two spans of time."""
    rng, p, top = w.rng, w.person(), w.rng.choice([9, 15, 40, 120])
    deeds, units = rng.choice([work for work in lexicon.WORK if work[1] != "hours"])
    who = w.one([str(p)] * 4 + ["the team"])
    base, past, _ = verb(w.one(deeds))
    kinds, unit = (
        w.pick(units, rng.choice([1, 1, 2])),
        w.one("day, day, hour, week, minute, month, trip"),
    )
    each = w.say(f"((a|per|each|every) {unit})")
    span = w.amount(
        rng.randint(2, 30),
        f"{who} (kept this up|did this|went on) for # {unit}s",
        f"How many {unit}s did it take",
    )
    paces, totals = [], []
    for kind in kinds:
        pace = counting(
            w,
            rng.randint(2, top),
            kind,
            f"{who} {past} # {kind} {each}",
            f"did {who} {base} {each}",
            "each",
        )
        pace.amount.vague = f"{who} {past} the same number of {kind} (each|every) {unit}"
        paces.append(pace)
        asked = f"How many {kind} (did|will|can) {who} {base} (in @ {unit}s|{IN_ALL})"
        total = w.total(
            "*",
            [span, pace.amount],
            f"{who} {past} # {kind} ({IN_ALL}|so far|)",
            asked.replace(f"in @ {unit}s|", "|"),
        )
        totals.append(Cell(total, kind, f"did {who} {base} {IN_ALL}", ""))
    kind, pace_, total = kinds[0], paces[0].amount, totals[0].amount
    if rng.random() < 0.5:
        total.told, total.companion = (
            f"({who} {past} # {kind} in @ {unit}s|it took {who} @ {unit}s to {base} # {kind})",
            span,
        )
    if len(kinds) == 2:
        for a, b in [*permutations(paces), *permutations(totals)]:
            compare(w, a, b)
    elif (twist := rng.random()) < 0.4:
        more = w.amount(
            rng.randint(2, 30),
            f"{who} has # {unit}s for the next job",
            f"(How many {unit}s|How long) will the next job take at (that|the same) (rate|pace)",
        )
        w.total(
            "*",
            [more, pace_],
            f"the next job is to {base} # {kind}",
            f"How many {kind} can {who} {base} in that time at (that|the same) (rate|pace)",
        )
    elif twist < 0.8:
        rest = w.amount(
            rng.randint(2, 9 * top),
            f"{who} still has # {kind} to go",
            f"How many (more {kind} does {who} (need|have) to {base}|{kind} are left to {base})",
        )
        w.total(
            "+",
            [total, rest],
            f"{who} (has|wants|needs|plans) to {base} # {kind}",
            f"How many {kind} did {who} plan to {base}",
        )
        w.amounts.insert(0, w.amounts.pop())
        w.in_order = True
    w.amount(
        rng.randint(2, top),
        f"({w.person()} {past} # {kind} {each}|{who} took # breaks|{p} is # years old)",
        "",
    )


def shopping(w: World) -> None:
    """Prices, bills and change."""
    rng, p = w.rng, w.person()
    money = w.say("($#|$#|# dollars|# cents)")
    step = Fraction(1, rng.choice([1, 1, 1, 4, 20])) if money == "$#" else 1
    goods, costs, prices = w.pick(lexicon.GOODS, rng.choice([1, 2, 2, 3])), [], {}
    purse = w.amount(
        0,
        f"{p} (had|has|took|saved) {money}",
        f"How much (money |)did {p} have (at first|to start with)",
        f"{p} had some money",
    )
    for good in goods:
        price = prices[good] = w.amount(
            rng.randint(2, 40) * step, "", f"How much (did|does) (the|a|one) {good} cost"
        )
        if rng.random() < 0.5:
            price.told = f"({p} (bought|got) a {good} for {money}|{p} (spent {money} on|paid {money} for) a {good})"
            price.vague, price.always = f"{p} bought a {good}", True
            costs.append(price)
            continue
        price.told = f"(each|a|one) {good} (costs|cost|is) {money}"
        count = w.amount(
            rng.randint(2, 12),
            f"{p} bought # {plural(good)}",
            f"How many {plural(good)} did {p} buy",
            f"{p} bought some {plural(good)}",
        )
        count.always = True
        if rng.random() < 0.5:
            count.told, count.companion = (
                f"{count.told} (for|at) {money.replace('#', '@')} each",
                price,
            )
            price.told = ""
        costs.append(
            w.total(
                "*",
                [count, price],
                f"the {plural(good)} cost {money} {IN_ALL}",
                f"How much (did {p} (spend on|pay for) the {plural(good)}|did the {plural(good)} cost {IN_ALL})",
            )
        )
    bill = costs[0]
    if len(costs) > 1:
        bill = w.total(
            "+",
            costs,
            f"({p} spent {money} {IN_ALL}|the bill came to {money})",
            f"(How much (money |)did {p} (spend|pay) (|{IN_ALL})|What was the total cost)",
        )
    left = w.amount(
        rng.randint(1, 60) * step,
        f"({p} (has|had) {money} left|{p} got {money} in change)",
        f"How much (money (does {p} have left|is left|does {p} have now)|change did {p} get)",
    )
    purse.value = bill.value + left.value
    w.relate("+", purse, bill, left)
    for a, b in permutations(goods, 2):
        told = f"(a {a} costs {money} more than a {b}|a {b} costs {money} less than a {a})"
        w.gap(
            prices[a],
            prices[b],
            told,
            f"How much (more does a {a} cost than a {b}|(less does a {b} cost|cheaper is a {b}) than a {a})",
        )
    unsold = w.one([good for good in lexicon.GOODS if good not in goods])
    w.amount(
        rng.randint(2, 40) * step, f"(a {unsold} costs {money}|the shop had # {plural(unsold)})", ""
    )
    w.in_order = True


def parts(w: World) -> None:
    """A fraction or a percentage of a whole, the rest, and prices that go up or down."""
    rng, p, family = w.rng, w.person(), w.rng.choice(lexicon.FAMILIES)
    bottom = rng.choice([2, 3, 4, 5, 8, 10, 20, 20, 20, 100])
    share = Fraction(rng.randint(1, bottom - 1), bottom)
    written = (
        f"{share * 100}(%|%| percent)" if bottom >= 10 else "half" if share == 0.5 else str(share)
    )
    value, kind = bottom * rng.randint(2, 40), w.one(family.things)
    if rng.random() < 0.6 or bottom < 10:
        base, past, rest = verb(w.one(family.losses))
        whole = w.amount(
            value,
            f"{p} (had|has) # {kind}",
            f"How many {kind} did {p} have at first",
            f"{p} had some {kind}",
        )
        ratio = w.amount(
            share,
            f"{p} {past} # of (them|the {kind}) {rest}",
            f"What fraction of the {kind} did {p} {base} {rest}",
        )
        part = w.total(
            "*",
            [whole, ratio],
            f"(that was # {kind}|{p} {past} # {kind} {rest})",
            f"How many {kind} did {p} {base} {rest}",
        )
        left = w.amount(
            value - part.value,
            f"{p} has # {kind} left",
            f"How many {kind} (does {p} have left|are left|remain)",
        )
        w.relate("+", whole, part, left)
    else:
        good, up = w.one(lexicon.GOODS), rng.random() < 0.4
        change = w.one("tax, markup, increase" if up else "discount, reduction")
        whole = w.amount(
            value,
            f"a {good} (costs|is priced at|normally sells for) $#",
            "What was the original price",
        )
        ratio = w.amount(
            share,
            f"(there is a # {change}|the price (goes|went) {'up' if up else 'down'} by #|{'it is marked up #' if up else 'it is # off'})",
            "",
        )
        part = w.total("*", [whole, ratio], f"the {change} is $#", f"How much is the {change}")
        final = w.amount(
            value + part.value * (1 if up else -1),
            "the new price is $#",
            f"(What is the (new|final) price|How much does {p} pay)",
        )
        w.relate("+", *((final, whole) if up else (whole, final)), part)
    ratio.written, w.in_order = written, True
    w.amount(
        rng.randint(2, 50),
        f"{p} (also has|saw) # {w.one([t for t in family.things if t != kind])}",
        "",
    )
