"""Cuts goals, statements and names into symbols and into words."""

import re
from functools import lru_cache

_TOKEN = re.compile(
    r"[^\W\d][\w'?!]*|\d+|\+\+|::|<<<|>>>|&&&|\|\|\||\^\^\^|&&|\|\||==|!=|>>=|<\$>|\[\]|#\[|\]\?|⁻¹|[^\w\s(){}\[\],.:⊢✝@⦃⦄]"
)
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+\??|\d+")
_BINDER = re.compile(
    r"(?:^|[({⦃]|[∀∃] |fun )([^\s:(){}\[\]]+(?: [^\s:(){}\[\]]+)*) :(?![:=])", re.MULTILINE
)
_HEAD = re.compile(r".*?\b(?:theorem|lemma|axiom|def|abbrev) \S+")
_SAME = {"ℕ": "Nat", "ℤ": "Int", "ℚ": "Rat", "ℝ": "Real", "≥": "≤", ">": "<", "λ": "fun"}
# How Lean's naming convention spells each notation.
_SPELLED = {
    "+": "add", "-": "sub neg", "*": "mul", "/": "div ediv", "%": "mod emod", "^": "pow", "=": "eq",
    "≠": "ne", "≤": "le", "<": "lt", "∣": "dvd", "∈": "mem", "∉": "not mem", "¬": "not", "∧": "and",
    "∨": "or", "↔": "iff", "∀": "forall", "∃": "exists", "→": "of", "++": "append", "::": "cons",
    "[]": "nil", "#[": "empty", "]?": "get elem?", "0": "zero", "1": "one succ", "2": "two",
    "↑": "cast", "⁻¹": "inv", "⊆": "subset", "∅": "empty", "∘": "comp", "&&": "and", "||": "or",
    "==": "beq", "!=": "bne", ">>=": "bind", "<$>": "map", "<<<": "shift left", "&&&": "and",
    ">>>": "shift right", "|||": "or", "^^^": "xor", "∑": "sum", "∏": "prod", "√": "sqrt",
    "∪": "union", "∩": "inter", "if": "ite",
}  # fmt: skip


def symbols(text: str) -> list[str]:
    """Names and notations, without bound variables or a theorem's own name.

    >>> symbols("theorem easy (xs : List α) : xs.length ≥ 0")
    ['List', 'length', '≤', '0']
    """
    text = _HEAD.sub("", text, 1) if "\n" not in text else text
    bound = {name for names in _BINDER.findall(text) for name in names.split()}
    found = (_SAME.get(token, token) for token in _TOKEN.findall(text) if token not in bound)
    return [t for t in found if not t[0].isalpha() or len(t.rstrip("'₀₁₂₃")) > 1]


@lru_cache(maxsize=1 << 17)
def words(name: str) -> tuple[str, ...]:
    """
    >>> words("List.getElem?_append"), words("≤")
    (('list', 'get', 'elem?', 'append'), ('le',))
    """
    return tuple(part.lower() for part in _PART.findall(_SPELLED.get(name, name)))
