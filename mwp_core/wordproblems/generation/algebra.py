"""Stories that are written straight from their equations: school algebra, figures and remainders.

Each function gives its facts, its question, and the statements that solve it.
"""

from collections.abc import Callable
from fractions import Fraction
from math import gcd

from mwp_core.printing import numeral
from mwp_core.wordproblems.generation import lexicon
from mwp_core.wordproblems.generation.lexicon import plural
from mwp_core.wordproblems.generation.world import World

Written = tuple[list[str], str, list[str]]
_FIND = "(Find|Find|What (is|are)|Determine)"


def _either(w: World, both: str, first: str, second: str) -> tuple[str, list[str]]:
    return w.rng.choice([(both, ["x", "y"]), (both, ["x", "y"]), (first, ["x"]), (second, ["y"])])


def _times(w: World, factor: int, what: str) -> str:
    return (
        what
        if factor == 1
        else w.say(f"(twice|2 times) {what}")
        if factor == 2
        else f"{factor} times {what}"
    )


def _against(w: World, a: tuple[str, str, int], b: tuple[str, str, int]) -> tuple[str, str]:
    """A sentence that sets one unknown against another, and its equation: (words, letter, value)."""
    rng = w.rng
    m, n = rng.choice([1, 1, 1, 1, rng.randint(2, 6)]), rng.choice([1, 2, rng.randint(2, 7)])
    gap = m * a[2] - n * b[2]
    left, right = _times(w, m, a[0]), _times(w, n, b[0])
    equation = f"{m}*{a[1]} = {n}*{b[1]} + {gap}".replace("+ -", "- ")
    if gap > 0:
        forms = f"is {gap} (more|greater|larger) than {right}|exceeds {right} by {gap}|is {right} (plus|increased by) {gap}"
        return (
            f"({left} ({forms})|{left} ({forms})|{right} (subtracted from {left} is {gap}|is {gap} less than {left}))",
            equation,
        )
    if gap < 0:
        forms = f"is {-gap} (less|less|smaller) than {right}|(equals|is) {right} (minus|decreased by) {-gap}"
        return f"({left} ({forms})|{left} ({forms})|{-gap} more than {left} is {right})", equation
    return f"{left} (is|equals|is the same as) {right}", equation


def _pair(w: World, top: int = 60) -> tuple[int, int]:
    x, y = w.rng.sample(range(2, top), 2)
    return (y * w.rng.randint(2, 6), y) if w.rng.random() < 0.2 else (x, y)


def numbers(w: World) -> Written:
    (x, y), rng = _pair(w), w.rng
    noun = w.say("(numbers|numbers|integers|positive numbers)")
    names = rng.choice([("one number", "(another|the other) (number|)"), ("the first (number|)", "the second (number|)"),
                        ("the (larger|greater) (number|)", "the smaller (number|)")])  # fmt: skip
    x, y = (max(x, y), min(x, y)) if "larger" in names[0] or rng.random() < 0.5 else (x, y)
    a, b = (names[0], "x", x), (names[1], "y", y)
    m, n = rng.randint(2, 9), rng.randint(1, 9)
    first, second = _times(w, m, names[0]), _times(w, n, names[1])
    options = [
        *[(f"(the sum of (the |)two {noun} is|their sum is|two {noun} (add up to|have a sum of|total)) {x + y}", f"x + y = {x + y}")] * 3,
        _against(w, a, b),
        _against(w, b, a) if "one" not in names[0] else _against(w, a, b),
        (f"({first} (plus|added to|increased by) {second}|the sum of {first} and {second}) (is|equals) {m * x + n * y}", f"{m}*x + {n}*y = {m * x + n * y}"),
        (f"({first} (minus|decreased by|less) {second}|(if |){second} is subtracted from {first}, the result) is {m * x - n * y}", f"{m}*x - {n}*y = {m * x - n * y}"),
        (f"(the|two) {noun} are in the ratio (of |){x // gcd(x, y)}( to |:){y // gcd(x, y)}", f"{y // gcd(x, y)}*x = {x // gcd(x, y)}*y"),
        *[(f"(the difference (of|between) (the |)two {noun} is|their difference is|two {noun} differ by) {x - y}", f"x - y = {x - y}")] * 2 * (x > y),
    ]  # fmt: skip
    facts, equations = zip(*rng.sample(options, 2), strict=True)
    question, asked = f"{_FIND} (the|the two|both) {noun}", ["x", "y"]
    if rng.random() < 0.35:
        larger = rng.random() < 0.5
        question, asked = (
            f"{_FIND} the {'larger' if larger else 'smaller'} (number|one)",
            ["x" if larger == (x > y) else "y"],
        )
    return list(facts), question, [*equations, *asked]


def one_number(w: World) -> Written:
    x, a, b, c = w.rng.randint(2, 40), *w.rng.sample(range(2, 13), 3)
    it = w.say("(a number|a certain number)")
    words, tree, value = w.rng.choice([
        (f"({b} more than {_times(w, a, it)}|the sum of {_times(w, a, it)} and {b})", f"{a}*x + {b}", a * x + b),
        (f"({b} less than {_times(w, a, it)}|{_times(w, a, it)} (decreased by|minus) {b})", f"{a}*x - {b}", a * x - b),
        (_times(w, a, f"the sum of {it} and {b}"), f"{a}*(x + {b})", a * (x + b)),
        (_times(w, a, f"the difference of {it} and {b}"), f"{a}*(x - {b})", a * (x - b)),
    ])  # fmt: skip
    rest, other = value - c * x, _times(w, c, "the (same |)number")
    right, equation = w.rng.choice([
        (str(value), str(value)),
        (f"{abs(rest)} {'more' if rest > 0 else 'less'} than {other}", f"{c}*x + {rest}".replace("+ -", "- ")),
    ])  # fmt: skip
    return (
        [f"{words} (is|equals|is equal to) {right}"],
        f"{_FIND} the number",
        [f"{tree} = {equation}", "x"],
    )


def consecutive(w: World) -> Written:
    kind, step = w.rng.choice([("", 1), ("even ", 2), ("odd ", 2)])
    x = 2 * w.rng.randint(3, 80) + (kind == "odd ")
    if w.rng.random() < 0.5:
        fact = f"the sum of (three|3) consecutive {kind}(integers|numbers) is {3 * x + 3 * step}"
        equations = [f"x + y + z = {3 * x + 3 * step}", f"y = x + {step}", f"z = y + {step}"]
        question, asked = w.rng.choice(
            [
                ("the integers", ["x", "y", "z"]),
                ("the (smallest|first)", ["x"]),
                ("the largest", ["z"]),
            ]
        )
        return [fact], f"{_FIND} {question}", [*equations, *asked]
    pair = f"two consecutive {kind}(integers|numbers)"
    fact, equation = w.rng.choice([
        (f"the sum of {pair} is {2 * x + step}", f"x + y = {2 * x + step}"),
        _against(w, (f"the smaller of {pair}", "x", x), ("the larger", "y", x + step)),
    ])  # fmt: skip
    question, asked = _either(w, "the integers", "the smaller one", "the larger one")
    return [fact], f"{_FIND} {question}", [f"y = x + {step}", equation, *asked]


def digits(w: World) -> Written:
    x, y = w.rng.sample(range(1, 10), 2)
    change = f"{9 * abs(x - y)} {'(more|greater)' if y > x else 'less'}"
    facts = [f"the sum of the digits of a two-digit number is {x + y}",
             f"(when|if) the digits are reversed, the (new number is {change} than the original|number is {'increased' if y > x else 'decreased'} by {9 * abs(x - y)})"]  # fmt: skip
    second = f"10*y + x = 10*x + y + {9 * (y - x)}".replace("+ -", "- ")
    if w.rng.random() < 0.3:
        facts[1], second = _against(
            w, ("the tens digit", "x", x), ("the (units|ones) digit", "y", y)
        )
    return facts, f"{_FIND} the (original |)number", [f"x + y = {x + y}", second, "10*x + y"]


def ages(w: World) -> Written:
    rng, p, q = w.rng, w.person(), w.person()
    other = w.one([str(q), f"{p.his} {w.one(lexicon.RELATIVES)}"])
    y, times, shift = rng.randint(8, 25), rng.randint(2, 5), rng.choice([-1, 1]) * rng.randint(2, 7)
    x = times * (y + shift) - shift
    when = (
        f"(in {shift} years|{shift} years from now)(,|) {p} will be"
        if shift > 0
        else f"{-shift} years ago(,|) {p} was"
    )
    sign = f"{'+' if shift > 0 else '-'} {abs(shift)}"
    options = [
        *[(f"{when} {_times(w, times, 'as old as')} {other}", f"x {sign} = {times}*(y {sign})")] * 2,
        (f"(the sum of their ages is|their ages add up to|together {p} and {other} are) {x + y}", f"x + y = {x + y}"),
        (f"({p} is {x - y} years older than {other}|{other} is {x - y} years younger than {p})", f"x = y + {x - y}"),
        _against(w, (f"{p}'s age", "x", x), (f"{other}'s age", "y", y)),
        (f"{p} is (now |){_times(w, x // y, 'as old as')} {other}", f"x = {x // y}*y") if x % y == 0 and x > y else
        (f"{'in ' * (shift > 0)}{abs(shift)} years{' ago' * (shift < 0)} the sum of the ages of {p} and {other} {'will be' if shift > 0 else 'was'} {x + y + 2 * shift}", f"x {sign} + y {sign} = {x + y + 2 * shift}"),
    ]  # fmt: skip
    facts, equations = zip(*rng.sample(options, 2), strict=True)
    question, asked = _either(
        w,
        "(How old are they now|Find their (present |)ages|How old is each)",
        f"How old is {p} (now|)",
        f"How old is {other} (now|)",
    )
    return list(facts), question, [*equations, *asked]


def two_counts(w: World) -> Written:
    """Two amounts, their total, and how one compares with the other."""
    (x, y), rng, p, q = _pair(w, 200), w.rng, w.person(), w.person()
    one, two = w.pick(rng.choice(lexicon.FAMILIES).things, 2)
    a, b, total, equation = rng.choice([
        (f"the number of {one}", f"the number of {two}", f"(there are|{p} has) {x + y} {one} and {two} in all", f"x + y = {x + y}"),
        (f"{p}'s share", f"{q}'s share", f"{p} and {q} (split|earned|have) ${x + y} between them", f"x + y = {x + y}"),
        ("the length", "the width", f"the perimeter of a (rectangle|rectangular (field|garden|room)) is {2 * (x + y)} (feet|meters|cm)", f"2*x + 2*y = {2 * (x + y)}"),
        ("the first piece", "the second piece", f"a (board|rope|wire) {x + y} (feet|inches|cm) long is cut into two pieces", f"x + y = {x + y}"),
        ("one angle", "the other", "two angles are supplementary", "x + y = 180"),
        ("one angle", "the other", "two angles are complementary", "x + y = 90"),
    ])  # fmt: skip
    if "angle" in a:
        y = rng.randint(10, 44)
        x = int(equation.split()[-1]) - y
    fact, second = _against(w, (a, "x", x), (b, "y", y))
    if a.startswith("the number") and x > y and rng.random() < 0.7:
        fact, second = (
            f"there are {x - y} (more {one} than {two}|fewer {two} than {one})",
            f"x = y + {x - y}",
        )
        if x % y == 0:
            fact, second = (
                f"there are {_times(w, x // y, 'as many')} {one} as {two}",
                f"x = {x // y}*y",
            )
    question, asked = _either(w, f"{_FIND} (both|{a} and {b})", f"{_FIND} {a}", f"{_FIND} {b}")
    if a.startswith("the number"):
        question, asked = _either(
            w,
            "How many of each are there",
            f"How many {one} are there",
            f"How many {two} are there",
        )
    return [total, fact], question, [equation, second, *asked]


def two_prices(w: World) -> Written:
    """Two kinds at their own price, number of legs or worth; either the counts or the prices are sought."""
    (x, y), rng, p = _pair(w, 90), w.rng, w.person()
    a, b = (Fraction(n, rng.choice([1, 1, 2, 4])) for n in rng.sample(range(2, 25), 2))
    one, two = rng.choice(
        [w.pick(lexicon.GOODS, 2), w.pick("adult ticket, child ticket, student ticket", 2)]
    )
    ones, twos, cash = plural(one), plural(two), w.say("(${}|${}|{} dollars)").format
    if (form := rng.random()) < 0.3:
        m, n, s, t = rng.sample(range(2, 10), 4)
        facts = [
            f"({i} {ones} and {j} {twos} cost|{w.person()} bought {i} {ones} and {j} {twos} for) {cash(numeral(i * a + j * b))}"
            for i, j in ((m, n), (s, t))
        ]
        question, asked = _either(
            w,
            "(Find the (price|cost) of each|How much does each cost)",
            f"How much does one {one} cost",
            f"What is the price of a {two}",
        )
        return (
            facts,
            question,
            [f"{i}*x + {j}*y = {numeral(i * a + j * b)}" for i, j in ((m, n), (s, t))] + asked,
        )
    facts = [f"({ones} cost {cash(numeral(a))} (each |)and {twos} cost {cash(numeral(b))}|the price is {cash(numeral(a))} for a {one} and {cash(numeral(b))} for a {two})",
             f"({x + y} were sold|{p} bought {x + y} (items|of them) in all|a total of {x + y} were sold)",
             f"(the total was|the sales came to|they brought in) {cash(numeral(a * x + b * y))}"]  # fmt: skip
    if form > 0.55:
        coins = [("nickels", "0.05"), ("dimes", "0.1"), ("quarters", "0.25"), ("pennies", "0.01")]
        legs = [(w.one("chickens, ducks, geese"), "2"), (w.one("rabbits, cows, pigs, goats"), "4")]
        (ones, a), (twos, b) = (
            (name, Fraction(n)) for name, n in rng.sample(coins if form > 0.65 else legs, 2)
        )
        worth = numeral(a * x + b * y)
        facts = [
            f"({p} has|a jar (holds|contains)) {x + y} coins(, all| in|, only) {ones} and {twos}",
            f"(they are worth|their total value is|the total is) ${worth}",
        ]
        if form <= 0.65:
            facts = [
                f"a farm has {ones} and {twos}",
                f"(there are|{p} counts) {x + y} (heads|animals) and {worth} legs",
            ]
    first = f"x + y = {x + y}"
    if rng.random() < 0.3 and x > y and not 0.55 < form <= 0.65:
        place = 1 if form <= 0.55 else 0
        facts[place], first = (
            f"there (are|were) {x - y} (more {ones} than {twos}|fewer {twos} than {ones})",
            f"x = y + {x - y}",
        )
    question, asked = _either(
        w,
        f"How many (of each (kind |type |)|{ones} and how many {twos} )(are|were) there",
        f"How many {ones} (are|were) there",
        f"How many {twos} (are|were) there",
    )
    return (
        facts,
        question,
        [first, f"{numeral(a)}*x + {numeral(b)}*y = {numeral(a * x + b * y)}", *asked],
    )


def mixtures(w: World) -> Written:
    rng, p = w.rng, w.person()
    low, mid, high = sorted(rng.sample(range(4, 90), 3))
    k, (unit, stuff) = (
        rng.randint(1, 6),
        (w.one("liters, gallons, ounces, ml"), w.one("acid, alcohol, salt, antifreeze")),
    )
    x, y = k * (high - mid), k * (mid - low)
    a, b, c = (f"a {n}% ({stuff} |)solution" for n in (low, high, mid))
    rates = [numeral(Fraction(n, 100)) for n in (low, high, mid)]
    if (form := rng.random()) < 0.3:
        unit, (one, two) = (
            w.one("pounds, kilograms"),
            w.pick("peanuts, cashews, raisins, coffee, tea, candy", 2),
        )
        rates = [numeral(Fraction(n, 10)) for n in (low, high, mid)]
        a, b, c = (
            f"{s} (worth|costing|at|that sells for) ${r} (a|per) {unit[:-1]}"
            for s, r in zip((one, two, "a (mix|blend|mixture)"), rates, strict=True)
        )
    if form > 0.65:
        (low, high), x, y = (
            rng.sample(range(2, 15), 2),
            100 * rng.randint(5, 200),
            100 * rng.randint(5, 200),
        )
        gain = (low * x + high * y) // 100
        facts, first = (
            [
                f"{p} invested ${x + y}, (part|some) at {low}% and (the rest|the remainder|part) at {high}%"
            ],
            f"x + y = {x + y}",
        )
        if y > x and rng.random() < 0.5:
            facts, first = (
                [f"{p} invested some money at {low}% and ${y - x} more than that at {high}%"],
                f"y = x + {y - x}",
            )
        question, asked = _either(
            w,
            "How much was invested (at each rate|in each account)",
            "How much was invested at the first rate",
            "How much was invested at the second rate",
        )
        facts.append(
            f"(the (total |yearly |annual )interest was|after a year {p} had earned) ${gain}"
        )
        return facts, question, [first, f"{low / 100}*x + {high / 100}*y = {gain}", *asked]
    if rng.random() < 0.5:
        question = f"How many {unit} of {a} (must|should) be (mixed with|added to) {y} {unit} of {b} to (get|make|obtain) {c}"
        return [], question, [f"{rates[0]}*x + {rates[1]}*{y} = {rates[2]}*(x + {y})", "x"]
    fact = f"({p}|a chemist|a shop) (mixes|combines) {a} (and|with) {b} to (get|make) {x + y} {unit} of {c}"
    question, asked = _either(
        w,
        f"How (much|many {unit}) of each (is needed|should be used)",
        "How much of the first is used",
        "How much of the second is used",
    )
    return (
        [fact],
        question,
        [f"x + y = {x + y}", f"{rates[0]}*x + {rates[1]}*y = {rates[2]}*{x + y}", *asked],
    )


def motion(w: World) -> Written:
    rng, p = w.rng, w.person()
    (y, x), (t, s) = sorted(rng.sample(range(3, 90), 2)), sorted(rng.sample(range(2, 10), 2))
    far, fast = rng.choice(
        [("miles", "(mph|miles per hour)"), ("(km|kilometers)", "(km/h|kilometers per hour)")]
    )
    kind = w.one("car, train, cyclist, plane, bus, truck")
    setting = rng.choice([
        (f"two {plural(kind)} leave (the same place|a station|town) at the same time (and travel |)in opposite directions", f"after {t} hours they are {t * (x + y)} {far} apart", f"will they be {t * (x + y)} {far} apart"),
        (f"two {plural(kind)} are {t * (x + y)} {far} apart and (travel|head) (toward|towards) each other", f"they meet (in|after) {t} hours", "will they meet"),
    ])  # fmt: skip
    craft, flow, down, up = rng.choice([
        ("(boat|canoe|barge)", "current", "(downstream|with the current)", "(upstream|against the current)"),
        ("(plane|jet)", "wind", "(with the wind|with a tailwind)", "(against the wind|into a headwind)"),
    ])  # fmt: skip
    speeds = _either(
        w,
        "(Find the speed of each|How fast is each going)",
        "How fast is the faster one",
        "Find the speed of the slower one",
    )
    still = _either(
        w,
        f"Find its own speed and the speed of the {flow}",
        f"How fast does it go with no {flow}",
        f"{_FIND} the speed of the {flow}",
    )
    return rng.choice([
        ([setting[0], f"one (goes|travels) {x - y} {fast} (faster|slower) than the other", setting[1]], speeds[0], [f"x = y + {x - y}", f"{t}*x + {t}*y = {t * (x + y)}", *speeds[1]]),
        ([setting[0], f"one (goes|travels at) {x} {fast} and the other (at |){y} {fast}"], f"(In|After) how many hours {setting[2]}", [f"{t * (x + y)}/({x} + {y})"]),
        ([setting[0], f"their speeds are {x} {fast} and {y} {fast}"], f"How far do they travel together in {t} hours", [f"{t}*({x} + {y})"]),
        ([f"a {kind} leaves at {y} {fast}", f"{t} hours later another follows (it |on the same route )at {x} {fast}"], "How long (will it take the second to|until it can) (catch up|overtake the first)", [f"{x}*x = {y}*(x + {t})", "x"]),
        ([f"a {craft} (goes|travels) {t * (x + y)} {far} {down} in {t} hours", f"(it goes|it travels) {s * (x - y)} {far} {up} in {s} hours"], still[0], [f"{t}*(x + y) = {t * (x + y)}", f"{s}*(x - y) = {s * (x - y)}", *still[1]]),
        ([f"a {craft} takes {t} hours to go {t * s * x} {far} {down}", f"the return trip {up} takes {s} hours"], still[0], [f"{t}*(x + y) = {t * s * x}", f"{s}*(x - y) = {t * s * x}", *still[1]]),
        ([f"a {craft} goes {t * (x + y)} {far} {down} in the same time (that it takes to go|as) {t * (x - y)} {far} {up}", f"the speed of the {flow} is {y} {fast}"], f"Find its speed with no {flow}", [f"{t * (x + y)}*(x - {y}) = {t * (x - y)}*(x + {y})", "x"]),
        ([f"{p} drove part of a {t * x + s * y} {far} trip at {x} {fast} and the rest at {y} {fast}", f"the trip took {t + s} hours"], "How long was spent at each speed", [f"x + y = {t + s}", f"{x}*x + {y}*y = {t * x + s * y}", "x", "y"]),
        ([f"a {kind} (travels|goes) at {x} {fast}"], f"How (far does it go|many {far} does it travel) in {10 * t} minutes", [f"{x}*{10 * t}/60"]),
    ])  # fmt: skip


def work_and_plans(w: World) -> Written:
    rng, p, q = w.rng, w.person(), w.person()
    (a, b), unit = sorted(rng.sample(range(3, 40), 2)), w.one("hours, minutes, days")
    job = w.one(
        "paint a room, mow the lawn, build a wall, fill the tank, type a report, do the job"
    )
    fee, rate, n = rng.randint(20, 90), rng.randint(2, 19), rng.randint(3, 30)
    per = w.one("hour, month, mile, day, visit")
    return rng.choice([
        ([f"{p} can {job} in {a} {unit}", f"({q} (can do it in|takes|needs)|it takes {q}) {b} {unit}"], "How long (will|would) it take (them|if they work|working) together", [f"1/(1/{a} + 1/{b})"]),
        ([f"(working |)together {p} and {q} can {job} in {a} {unit}", f"{p} (alone takes|can do it alone in) {b} {unit}"], f"How long would {q} take alone", [f"1/(1/{a} - 1/{b})"]),
        ([f"(a company|a plumber|a club) charges (a fee of |)${fee} plus ${rate} (per|for each) {per}", f"({p} paid|the bill was) ${fee + rate * n}"], f"(For how|How) many {per}s (was that|did {p} pay)", [f"({fee + rate * n} - {fee})/{rate}"]),
        ([f"(a company|a garage) charges ${fee} plus ${rate} (per|for each) {per}"], f"How much do {n} {per}s cost", [f"{fee} + {rate}*{n}"]),
        ([f"one (plan|company) (costs|charges) ${fee} plus ${rate + a} per {per}", f"another (costs|charges) ${fee + a * n} plus ${rate} per {per}"], f"(For|After) how many {per}s (is the cost|will they be) (the same|equal)", [f"{fee} + {rate + a}*x = {fee + a * n} + {rate}*x", "x"]),
        ([f"{p} (earns|is paid|makes) ${rate} (an|per) hour", f"{p} (works|worked) for {5 * a} minutes"], f"How much (does|did) {p} earn", [f"{rate}*{5 * a}/60"]),
        ([f"{p} scored {fee}, {b + 40} and {n + 60} on three tests"], f"What (is|was) {p.his} (average|mean) (score|)", [f"({fee} + {b + 40} + {n + 60})/3"]),
    ])  # fmt: skip


def measures(w: World) -> Written:
    """Plane figures and changes of unit."""
    rng, p = w.rng, w.person()
    (b, a), unit = sorted(rng.sample(range(3, 40), 2)), w.one("feet, meters, inches, cm, yards")
    place = w.one("rectangle, rectangular garden, rug, room, field, poster")
    sides = [
        f"a {place} (is {a} {unit} long and {b} {unit} wide|measures {a} {unit} by {b} {unit}|has a length of {a} {unit} and a width of {b} {unit})"
    ]
    big, small, factor = rng.choice(
        [
            ("hours", "minutes", 60),
            ("minutes", "seconds", 60),
            ("weeks", "days", 7),
            ("days", "hours", 24),
            ("years", "months", 12),
            ("feet", "inches", 12),
            ("yards", "feet", 3),
            ("meters", "centimeters", 100),
            ("kilometers", "meters", 1000),
            ("kilograms", "grams", 1000),
            ("pounds", "ounces", 16),
            ("dollars", "cents", 100),
            ("liters", "milliliters", 1000),
        ]
    )
    base, past = w.one("use/used, need/needed, count/counted, measure/measured").split("/")
    things = w.one(rng.choice(lexicon.FAMILIES).things)
    return rng.choice([
        (sides, f"({_FIND} its area|How many square {unit} does it cover)", [f"{a}*{b}"]),
        (sides, f"({_FIND} its perimeter|How many {unit} of (fence|trim) go around it)", [f"2*({a} + {b})"]),
        ([f"a {place} has an area of {a * b} square {unit}", f"(its width is {b} {unit}|it is {b} {unit} wide)"], "(How long is it|What is its length)", [f"{a * b}/{b}"]),
        ([f"a {place} has a perimeter of {2 * (a + b)} {unit}", f"its length is {a} {unit}"], "(How wide is it|What is its width)", [f"{2 * (a + b)}/2 - {a}"]),
        ([f"a square has sides of {a} {unit}"], *rng.choice([(f"{_FIND} its area", [f"{a}*{a}"]), (f"{_FIND} its perimeter", [f"4*{a}"])])),
        ([f"a triangle has a base of {a} {unit} and a height of {b} {unit}"], f"{_FIND} its area", [f"{a}*{b}/2"]),
        ([f"a circle has a radius of {a} {unit}"], *rng.choice([(f"{_FIND} its area", [f"3.14*{a}*{a}"]), (f"{_FIND} its circumference", [f"2*3.14*{a}"])])),
        ([f"{p} {past} {a} {big}"], f"How many {small} is that", [f"{a}*{factor}"]),
        ([f"{p} {past} {a * factor} {small}"], f"How many {big} is that", [f"{a * factor}/{factor}"]),
        ([f"{p} {past} {a} {big} and {b} {small}"], f"How many {small} did {p} {base} in all", [f"{a}*{factor} + {b}"]),
        ([f"{p} (sells|makes|uses) {a} {things} (a|every|each) day"], f"How many {things} is that in {b} weeks", [f"{a}*7*{b}"]),
        ([f"{p} (bought|has) {b} dozen {things}"], f"How many {things} does {p} have", [f"{b}*12"]),
        ([f"{p} has {a} quarters and {b} dimes"], f"How much money does {p} have", [f"{a}*0.25 + {b}*0.1"]),
        ([f"a farm has {a} cows and {b} hens"], "How many legs are there", [f"{a}*4 + {b}*2"]),
        ([f"{b} of the {a} {things} (are|were) (sold|new|damaged)"], f"What (percent|percentage) of the {things} is that", [f"{b}/{a}*100"]),
    ])  # fmt: skip


def remainders(w: World) -> Written:
    rng, p, family = w.rng, w.person(), w.rng.choice(lexicon.FAMILIES)
    size, things, holder = rng.randint(3, 30), w.one(family.things), w.one(family.holders)
    total = size * rng.randint(2, 30) + rng.randint(1, size - 1)
    facts = [
        f"{p} has {total} {things}",
        f"(each|a) {holder} (holds|can hold|takes) {size} {things}",
    ]
    question, op = rng.choice([
        (f"How many {plural(holder)} (does {p} need|are needed) (to hold |for )(them all|all the {things})", "Ceil"),
        (f"How many (full {plural(holder)} can {p} make|{plural(holder)} can {p} fill completely)", "Floor"),
        (f"How many {things} (are|will be) left over", "Mod"),
    ])  # fmt: skip
    return facts, question, [f"{op}({total}, {size})"]


WRITERS: list[Callable[[World], Written]] = [
    *[numbers] * 4, *[two_prices] * 3, *[motion] * 3, *[mixtures] * 3, *[measures] * 3, *[ages] * 2,
    *[two_counts] * 2, *[work_and_plans] * 2, one_number, consecutive, digits, remainders,
]  # fmt: skip
