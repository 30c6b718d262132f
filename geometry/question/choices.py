"""Takes the choices out of a question that has them at its end."""

import re

_MARK = r"(?:^|(?<=[\s)）?？.。:：]))[(（]?{}(?:[)）.．、:：])\s*"
_LISTED = re.compile(
    r"(?:(?:choices|options)\s*:\s*)?"
    + "".join(rf"{_MARK.format(letter)}(?!\s*\(A\))([^\n]{{1,40}}?)[\s,;；]*" for letter in "ABCD")
    + rf"(?:{_MARK.format('E')}([^\n]{{1,40}}?))?\s*$",
    re.IGNORECASE,
)


def split_choices(question: str) -> tuple[str, tuple[str, ...]]:
    """
    >>> split_choices("Find x. A. 30° B. 45° C. 60° D. 90°")
    ('Find x.', ('30°', '45°', '60°', '90°'))
    """
    found = _LISTED.search(question)
    if not found or not all(re.search(r"[\dπ]", choice) for choice in found.groups()[:2]):
        return question, ()
    if re.search(r"\bfind\b", found[0], re.IGNORECASE):  # they are the parts of one question
        return question, ()
    return question[: found.start()].strip(), tuple(filter(None, found.groups()))
