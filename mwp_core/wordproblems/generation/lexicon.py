"""The people, things and verbs that stories are made of. A verb is "base/past", with what follows."""

import re
from dataclasses import dataclass


def _list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


WOMEN = _list(
    "Ada, Amina, Anna, Beth, Carla, Chloe, Dana, Diane, Elena, Eva, Fiona, Grace, Hana, Helen, Ines, "
    "Irene, Jade, Joy, Kate, Kim, Laura, Leila, Lucy, Maria, Maya, Mei, Nadia, Nina, Olga, Paula, "
    "Priya, Rosa, Ruth, Sara, Sofia, Tara, Tina, Uma, Vera, Wendy, Yuki, Zoe, Mrs. Lee, Ms. Ortiz"
)
MEN = _list(
    "Aaron, Ali, Ben, Bruno, Carlos, Chen, Dev, Diego, Eli, Eric, Felix, Gary, George, Hugo, Ian, "
    "Ivan, James, Joel, Ken, Kofi, Leo, Liam, Mark, Max, Nate, Noah, Omar, Oscar, Peter, Raj, Ray, "
    "Sam, Simon, Theo, Tim, Tony, Victor, Will, Yusuf, Zane, Mr. Khan, Mr. Brown, Grandpa"
)
RELATIVES = _list("brother, sister, cousin, friend, mother, father, aunt, uncle, neighbor, teacher")
OPENINGS = [
    "{} (is|was) (getting ready for|helping with|planning) (a party|the fair|a school trip|a sale)",
    "{} (likes|loves) to (keep count of things|collect things|help out|stay busy)",
    "(one day|last weekend|during the holidays) {} went to (the market|the park|town|the beach)",
    "it was a (busy|sunny|quiet) (day|week|summer) for {}",
]
TIMES = [
    _list("on Monday, on Tuesday, on Wednesday, on Thursday, on Friday"),
    _list("in the morning, in the afternoon, in the evening, at night"),
    _list("last week, this week"),
    _list("yesterday, today"),
    _list("last year, this year"),
    _list("on Saturday, on Sunday"),
    _list("in March, in April, in May, in June"),
    _list("on the first day, on the second day, on the third day"),
    _list("before lunch, after lunch"),
    _list("at home, at school, at camp"),
]


@dataclass(frozen=True)
class Family:
    """Things that may all be called `name`, with the ways to get, lose and handle them."""

    name: str
    things: list[str]
    traits: list[list[str]]
    gains: list[str]
    losses: list[str]
    deeds: list[str]
    holders: list[str]
    places: list[str]


_GET = "buy/bought, get/got, receive/received, get/got from a friend, "
_LOSE = "sell/sold, give/gave away, give/gave to a friend, "
_COLOURS = _list("red, green, blue, yellow, white, black, purple, pink")
_SIZES = _list("small, large, medium")
_AGES = _list("old, new")


def _family(name: str, things: str, traits: list[list[str]], *rest: str) -> Family:
    gains, losses, deeds, holders, places = rest
    lists = map(_list, (_GET + gains, _LOSE + losses, deeds, holders, places))
    return Family(name, _list(things), traits, *lists)


FAMILIES = [
    _family(
        "fruits", "apples, pears, plums, oranges, peaches, bananas, lemons, mangoes, melons, figs",
        [_list("red, green, yellow"), _list("ripe, unripe, rotten"), _SIZES],
        "pick/picked, gather/gathered", "eat/ate, use/used for jam, throw/threw away",
        "pick/picked, eat/ate, sell/sold, buy/bought, wash/washed, slice/sliced",
        "basket, crate, bag, bowl, box", "in the basket, on the table, in the orchard, in the fridge",
    ),
    _family(
        "vegetables", "carrots, tomatoes, potatoes, onions, peppers, pumpkins, cucumbers, radishes",
        [_list("fresh, spoiled"), _SIZES], "harvest/harvested, grow/grew, pull/pulled up",
        "cook/cooked, eat/ate, throw/threw out, use/used for soup",
        "grow/grew, plant/planted, harvest/harvested, chop/chopped, sell/sold",
        "sack, row, crate, basket", "in the garden, in the kitchen, at the market, in the field",
    ),
    _family(
        "treats", "cookies, muffins, cakes, pies, donuts, brownies, candies, pancakes, buns, tarts",
        [_list("chocolate, vanilla, lemon, cherry"), _list("plain, frosted"), _SIZES],
        "bake/baked, make/made", "eat/ate, share/shared, hand/handed out, serve/served",
        "bake/baked, make/made, eat/ate, sell/sold, decorate/decorated, order/ordered",
        "tray, box, bag, plate, jar, package", "on the tray, in the jar, in the bakery, at the party",
    ),
    _family(
        "toys", "marbles, balls, dolls, toy cars, puzzles, blocks, kites, robots, balloons, games",
        [_COLOURS, _AGES, _SIZES], "find/found, win/won, get/got as a gift",
        "lose/lost, break/broke, donate/donated, lend/lent out",
        "buy/bought, find/found, bring/brought, win/won, pack/packed, lose/lost",
        "box, bag, bin, shelf, set", "in the box, on the shelf, on the floor, in the playroom",
    ),
    _family(
        "items", "stamps, cards, stickers, coins, shells, beads, buttons, rocks, badges, tokens, tickets",
        [_COLOURS, _AGES, _list("rare, common")], "find/found, collect/collected, win/won",
        "lose/lost, trade/traded away, use/used, throw/threw away",
        "collect/collected, find/found, win/won, buy/bought, sort/sorted, use/used",
        "album, page, jar, pack, pile, group", "in the collection, in the drawer, in the tin",
    ),
    _family(
        "supplies", "pencils, pens, crayons, erasers, markers, notebooks, folders, rulers, brushes",
        [_COLOURS, _AGES], "find/found, borrow/borrowed, order/ordered",
        "lose/lost, use/used up, break/broke, hand/handed out",
        "buy/bought, order/ordered, use/used, bring/brought, need/needed",
        "pack, case, box, drawer", "in the drawer, on the desk, in the cupboard, in the classroom",
    ),
    _family(
        "titles", "books, novels, comics, magazines, movies, albums, songs, videos",
        [_AGES, _list("history, science, mystery, travel")], "borrow/borrowed, add/added",
        "return/returned, donate/donated, lend/lent out, remove/removed",
        "buy/bought, borrow/borrowed, finish/finished, review/reviewed, sort/sorted",
        "shelf, stack, box, bookcase", "on the shelf, in the library, in the shop, on the list",
    ),
    _family(
        "plants", "roses, tulips, daisies, lilies, orchids, trees, bushes, seedlings, flowers",
        [_COLOURS, _list("tall, short")], "plant/planted, grow/grew",
        "cut/cut, dig/dug up, throw/threw away",
        "plant/planted, water/watered, cut/cut, pick/picked, sell/sold",
        "vase, row, pot, bunch, bed", "in the garden, in the vase, in the park, in the greenhouse",
    ),
    _family(
        "clothes", "shirts, hats, socks, scarves, jackets, dresses, sweaters, skirts, ties, gloves",
        [_COLOURS, _AGES, _list("clean, dirty")], "sew/sewed, make/made",
        "donate/donated, lose/lost, throw/threw out",
        "wash/washed, fold/folded, buy/bought, iron/ironed, sell/sold",
        "drawer, suitcase, load, rack", "in the closet, in the shop, in the laundry",
    ),
    _family(
        "drinks", "bottles of water, cans of soda, cartons of milk, cups of tea, bottles of juice",
        [_SIZES, _list("cold, warm")], "order/ordered", "drink/drank, serve/served, spill/spilled",
        "drink/drank, sell/sold, buy/bought, serve/served",
        "case, crate, cooler, pack", "in the fridge, in the store, in the cooler",
    ),
    _family(
        "files", "photos, emails, letters, messages, drawings, reports, postcards",
        [_AGES, _list("long, short")], "add/added, save/saved", "delete/deleted, send/sent away",
        "send/sent, receive/received, print/printed, copy/copied, file/filed",
        "folder, envelope, pile", "in the folder, on the computer, in the office",
    ),
]  # fmt: skip

# Who is there, what all may be called, where, and the ways in and out
CROWDS = [
    ("birds, crows, pigeons, ducks, geese, owls, sparrows", "birds",
     "in the tree, on the roof, by the lake, on the wire", "fly/flew in, land/landed, join/joined them",
     "fly/flew away, leave/left, fly/flew south"),
    ("boys, girls", "children", "on the playground, in the gym, in the class, at the pool, on the team",
     "arrive/arrived, join/joined, come/came in", "leave/left, go/went home, drop/dropped out"),
    ("adults, children, students, tourists", "people", "on the bus, on the train, on the ferry",
     "get/got on, board/boarded", "get/got off, leave/left"),
    ("men, women, children", "people", "in the hall, at the cafe, in the shop, at the concert",
     "come/came in, arrive/arrived, enter/entered", "leave/left, go/went out, walk/walked away"),
    ("cows, goats, horses, pigs, rabbits, hens", "animals", "on the farm, in the barn, in the field",
     "arrive/arrived, come/came back, wander/wandered in", "escape/escaped, run/ran off"),
    ("frogs, turtles, goldfish, snails, crabs", "animals", "in the pond, in the tank, on the shore",
     "hatch/hatched, swim/swam in", "swim/swam away, disappear/disappeared, die/died"),
    ("cars, trucks, vans, buses, bikes", "vehicles", "in the parking lot, in the garage, at the depot",
     "drive/drove in, arrive/arrived, pull/pulled in", "drive/drove off, leave/left"),
    ("bees, ants, moths, beetles, butterflies", "insects", "in the garden, on the bush, in the meadow",
     "come/came, appear/appeared", "go/went away, leave/left"),
]  # fmt: skip

# A verb and what it may be counted in; verbs on a line can be compared with each other
WORK = [
    (
        "run/ran, walk/walked, cycle/cycled, swim/swam, hike/hiked",
        "miles, kilometers, laps, meters",
    ),
    ("read/read, write/wrote, type/typed, copy/copied", "pages, chapters, poems, words, stories"),
    ("spend/spent, earn/earned, save/saved, donate/donated", "dollars, cents, euros"),
    ("score/scored, win/won, lose/lost", "points, goals, games, rounds"),
    ("do/did, practice/practiced, skip/skipped", "push-ups, sit-ups, exercises, problems, jumps"),
    ("use/used, buy/bought, add/added, need/needed", "cups of flour, cups of sugar, cups of rice"),
    ("use/used, buy/bought, sell/sold", "gallons of paint, gallons of fuel, gallons of milk"),
    ("study/studied, work/worked, sleep/slept, play/played", "hours"),
    (
        "make/made, paint/painted, fix/fixed, deliver/delivered",
        "chairs, tables, lamps, bikes, vases",
    ),
    ("catch/caught, see/saw, feed/fed, count/counted", "fish, crabs, squirrels, insects, deer"),
]

# What is measured, in which units, its verb phrase, its question, and its two comparatives
SIZES = [
    ("rope, ribbon, plank, snake, road, bridge, scarf, pipe", "feet, meters, inches, cm",
     "is # @ long", "How long is", "longer", "shorter"),
    ("tower, tree, pole, wall, statue, ladder, hill", "feet, meters",
     "is # @ (tall|high)", "How (tall|high) is", "taller", "shorter"),
    ("dog, parcel, pumpkin, suitcase, crate, calf, sack", "pounds, kilograms, kg, ounces",
     "weighs # @", "How heavy is", "heavier", "lighter"),
    ("lamp, jacket, ticket, phone, chair, racket, watch", "dollars, cents, euros",
     "costs # @", "What is the price of", "more expensive", "cheaper"),
    ("horse, house, oak, parrot, piano, church", "years", "is # @ old", "How old is", "older", "younger"),
    ("well, pool, lake, hole, river", "feet, meters", "is # @ deep", "How deep is", "deeper", "shallower"),
]  # fmt: skip

# A whole, and its equal parts
HOLDINGS = _list(
    "bus:passengers, table:chairs, team:players, class:students, floor:rooms, chapter:pages, "
    "necklace:beads, pizza:slices, cage:birds, tank:fish, row:seats, tree:nests, hive:bees, "
    "boat:rowers, level:stars, carton:eggs, house:windows, shelf:jars, tent:campers, train:cars, "
    "bouquet:flowers, quiz:questions, truck:barrels, pond:ducks, school:teachers, season:episodes"
)
GOODS = _list(
    "book, pen, toy, hat, ticket, sandwich, ball, cake, mug, shirt, puzzle, plant, poster, magazine, "
    "drink, salad, lamp, backpack, candle, pineapple, notebook, burger, scarf, game, chocolate bar"
)


_IRREGULAR = {
    "foot": "feet", "goose": "geese", "person": "people", "child": "children", "quiz": "quizzes",
    **{noun: noun for noun in ("sheep", "yuan", "jiao", "fish", "deer")},
}  # fmt: skip


def plural(name: str) -> str:
    *first, noun = name.split(" ")
    regular = noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
    regular = re.sub("(?<=l)fs$|(?<=ar)fs$", "ves", re.sub("(?<=[^aeiou])ys$", "ies", regular))
    return " ".join([*first, _IRREGULAR.get(noun, regular)])


def single(nouns: str) -> str:
    from mwp_core.wordproblems.knowledge import singular

    return " ".join(map(singular, nouns.split()))
