"""Puts a question in Chinese, clause by clause, into the English that the grammar reads.

What is not recognised stays in Chinese, and so is reported as not understood.
"""

import re

from geometry.question.patterns import P, Phrases, names

_PS = rf"{P}(?:[、,和与及]{P})*(?![A-Z])"
_L = rf"(?:{P}{P}(?![A-Z])|[a-z]\d?)"
_LS = rf"{_L}(?:[、,和与及]{_L}(?![=⊥∥:]))*"
_NAME = rf"(?:{P})+"
_BIT = r"[^,.]"
_SHAPES = {
    "平行四边形": "parallelogram", "正方形": "square", "长方形": "rectangle", "矩形": "rectangle",
    "菱形": "rhombus", "梯形": "trapezoid", "筝形": "kite", "风筝形": "kite", "四边形": "quadrilateral",
    "三角形": "triangle", "五边形": "pentagon", "六边形": "hexagon", "八边形": "octagon",
    "多边形": "polygon", "扇形": "sector", "△": "triangle", "▱": "parallelogram",
}  # fmt: skip
_ROLES = {
    "垂直平分线": "perpendicular bisector", "中垂线": "perpendicular bisector",
    "角平分线": "bisector", "平分线": "bisector", "中位线": "midsegment", "中线": "median",
    "中点": "midpoint", "直径": "diameter", "半径": "radius", "圆心": "center", "弦": "chord",
    "周长": "perimeter", "面积": "area", "边长": "side", "内心": "incenter", "外心": "circumcenter",
    "重心": "centroid", "垂心": "orthocenter", "高线": "altitude", "高": "altitude",
    "长度": "length", "长": "length", "大小": "measure", "度数": "measure", "角度": "measure",
    "值": "value", "正弦值": "sine", "余弦值": "cosine", "正切值": "tangent", "对角线": "diagonal",
    "切线": "tangent", "外接圆": "circumscribed circle", "内切圆": "inscribed circle",
    "补角": "supplement", "余角": "complement", "斜边": "hypotenuse", "直角": "right angle",
    "一组对边": "opposite sides", "两个直角边": "legs", "腰": "legs", "底角": "base angles",
}  # fmt: skip
_WORDS = {
    "等腰直角": "isosceles right", "等腰": "isosceles", "等边": "equilateral", "直角": "right",
    "Rt": "right", "正": "regular", "锐角": "", "钝角": "", "内接于": "is inscribed in",
    "平行于": "∥", "垂直于": "⊥", "相似于": "∼", "全等于": "≅", "∽": "∼", "≌": "≅",
    "垂直平分": "perpendicularly bisects", "平分": "bisects", "减去": "minus", "加上": "+",
    "阴影部分": "shaded region", "旋转角": "the rotation angle", "劣弧": "minor arc",
    "优弧": "major arc", "弧": "arc", "半圆": "semicircle", "圆": "circle", "⊙": "circle",
    "等于": "is", "是": "is", "为": "is", "和": "and", "与": "and", "及": "and", "、": ",",
    "若": "if", "如果": "if", "则": "then", "那么": "then", "且": ",", "使得": ", if", "使": ", if",
    "求": "find", "连接": "connect", "连结": "connect", "度": "°", "厘米": "cm", "千米": "km",
    "毫米": "mm", "分米": "dm", "米": "m", "作": ".", "中": "",
}  # fmt: skip


def _any(words: dict[str, str]) -> str:
    return "|".join(sorted(words, key=len, reverse=True))


_SHAPE = rf"(?:等腰直角|等腰|等边|直角|Rt|正|锐角)?(?:{_any(_SHAPES)})"
_CIRCLE = rf"(?:半?圆|半?⊙){P}|半?圆"
_THING = rf"(?:{_SHAPE}{_NAME}|{_CIRCLE}|[∠⌢弧](?:{_NAME}|\d)|[劣优]弧{_NAME}|{_NAME}|阴影部分|旋转角|(?:sin|cos|tan)\(?∠?{_NAME}\)?)"
_ROLE = _any(_ROLES)

_ORDER = Phrases([
    (r"[\s\u200b]+", ""), (r"[;]", ","), (r"⁀\(([A-Z]+)\)|⁀", r"弧\1"),
    (r"如[右下左上]?图(?:\d|①)?(?:所示)?|已知:?|分别|恰好|正好|依次|任意|都|均|图中|此时|,其中", ""),
    (r"\((?:结果|不与|点?[A-Z]不)[^()]*\)", ""),
    (rf"(?:[一两三四五动]个?)?(?<![中切交])点(?={P})|(?<=[A-Z'])[两三四五]点", ""),
    (rf"(?:直线|线段|射线|(?<![四五六八多角斜对])边|对角线|斜边)(?={_L})|(?<=[A-Z])边(?!形)", ""),
    (r"(?<=[A-Z'])的?(?:反向)?延长线", ""),
    (rf"(?<=[是为在])(?:{P}{P},)+(?={P}{P}(?:的中点|上))", lambda m: m[0].replace(",", "、")),
    (rf"({_CIRCLE})的(弦|直径|半径)(?={P}{P})", r"\2"),
    (rf"与({_SHAPE})?({P})((?:{P})+)(?=是?镜像)|(?<=镜像..于)({_SHAPE})?({P})((?:{P})+)",
     lambda m: m[0].removesuffix(m[3] or m[6]) + "".join(names(m[3] or m[6])[::-1])),
    (r"镜像", ""),
    (rf"在({_THING})中", r" in \1 "),
    (rf"(?<![A-Za-z])过{P}作(?:弦)?(?={_L}[⊥∥])", "."),
    (rf"过({P})作(?:{_CIRCLE})的切线({P}{P})?,?", r". the tangent \2 at \1 "),
    (rf"过({P})的切线,?", r". the tangent at \1 "),
    (rf"[将把]({_THING})(?:纸片)?绕着?({P})({_BIT}*?)旋转([\d.]*)°?{_BIT}*?,?(?:得到|得|到|至)({_THING})(?:的位置)?",
     r". rotate \1 around \2 by \4 to \5 "),
    (rf"({_THING})绕着?({P})({_BIT}*?)旋转([\d.]*)°?{_BIT}*?,?(?:得到|得|到|至)({_THING})(?:的位置)?",
     r". rotate \1 around \2 by \4 to \5 "),
    (rf"[将把]?({_THING})(?:沿{_BIT}*?|向{_BIT}*?)?平移([\d.]*){_BIT}*?(?:得到|得|到|至)({_THING})(?:的位置)?",
     r". translate \1 by \2 to \3 "),
    (rf"[将把]?({_THING})(?:纸片)?沿着?({_L})(?:所在的?直线)?(?:折叠|翻折|对折)后?", r". fold \1 along \2 "),
    (rf"使?({_PS})落在(?:{_L}上的?)?({_PS})(?:处|的位置)?", r" \1 falls on \2 "),
    (rf"使?({P})与({P})重合", r" \1 coincides with \2 "),
    (r"的?(外接|内切)圆的?圆心", lambda m: "的外心" if m[1] == "外接" else "的内心"),
    (r"(求[^,.]*[^)A-Z]|求[^,.]*[-+*/][^,.]*|[a-z])的值", r"\1"),
    (rf"以({_L})为直径(?:的|作)({_CIRCLE})", r". \1 is diameter of \2. \2"),
    (rf",?垂足[为是]({_PS})|,({_PS})为垂足", ""),
    (rf",?切点[为是]({_PS})|,({_PS})[为是]切点", r". \1\2 is on the circle"),
    (rf"({_LS})[与和]({_CIRCLE})相切", r"\1 is tangent to \2 "),
    (rf"({_CIRCLE})[与和]({_LS})相切", r"\2 is tangent to \1 "),
    (rf"({_LS})切({_CIRCLE})", r"\1 is tangent to \2 "),
    (rf"({_CIRCLE})的切线为({_L})", r"\2 is tangent to \1"),
    (rf"({_CIRCLE})与({_LS})相?交于", r"\2 intersects \1 at "),
    (rf"[与和]({_LS}|{_CIRCLE})相交于(?=[A-Z][、,和][A-Z](?![A-Z]))", r" intersects \1 at "),
    (r"相?交于", " intersect at "), (rf"交(?={_L}|半?[圆⊙])", " intersects "),
    (rf"(?<=[A-Z ])于(?={P})", " at "),
    (rf"延长({_L})[到至]", r". extend \1 to "), (r"并延长", " and extend "), (r"延长", " extend "),
    (rf"({_L})(?:经过|过)圆心", r"\1 passes through the center "),
    (r"在(?:同)?一条?直线上", " are collinear"),
    (rf"[是为]({_L})上的(高|中线)", lambda m: f" is the {_ROLES[m[2]]} to {m[1]}"),
    (rf"[是为]({_THING})(?:外|内|内部)的?一?点", r" is inside \1"),
    (rf"(?:在|[是为])({_THING}(?:[、,和与]{_L})*)上的?(?:[一两三四动]个?)?(?:点)?", r" is on \1 "),
    (rf"[是为]({_CIRCLE})的内接({_SHAPE})", r" is a \2 and is inscribed in \1"),
    (rf"({_THING})[与和]({_THING})(?:是)?(相似|全等)(?:三角形)?(?!比)", r"\1\3于\2"),
    (rf"({_THING})[与和]({_THING})的相似比", r"\1相似于\2. scale_factor from \1 to \2 "),
    (rf"({_THING})[与和]({_THING})的(面积|周长)之?比", r"\1的\3与\2的\3之比"),
    (rf"({_THING})[与和]({_THING})互(?:为)?([余补])角?",
     lambda m: f"{m[1]} and {m[2]} are {'com' if m[3] == '余' else 'sup'}plementary"),
    (rf"(?:圆心)?({P})到(?:弦)?({_L}|{P})的距离", r" distance from \1 to \2 "),
    (rf"({P})[、,和与]({P})(?:之?间)?的距离", r"\1\2"),
    (rf"(?<![^,.求则])({_BIT}+?)与({_BIT}+?)相等", r"\1=\2"),
    (rf"(?<![^,.求则])([^,.求则]+?)与({_BIT}+?)[之的]比", r" ratio of \1 to \2 "),
    (rf"(?<![^,.求则])([^,.求则]+?)与({_BIT}+?)[之的]差", r" \1 minus \2 "),
    (r"(?<![^,.求则])([^,.求则]+?)[之的]和", r" sum of \1 "),
    (rf"({_THING}(?:[、和与]{_THING})*(?=的(?:中点|角?平分线))|{_THING})的?(?:两条|一条)?({_ROLE})(?:的?(长度|长))?(?!方形|{P})",
     lambda m: f" the {_ROLES[m[2]]} of {m[1]} " if m[2] != "直角" or "的" in m[0] else m[0]),
    (rf"({_THING})的({_ROLE})", lambda m: f" the {_ROLES[m[2]]} of {m[1]} "),
    (rf"{_any(_SHAPES)}", lambda m: f" {_SHAPES[m[0]]} "),
    (rf"{_any(_WORDS | _ROLES)}", lambda m: f" {(_ROLES | _WORDS)[m[0]]} "),
    (r"\bis the (opposite sides|legs|base angles)", lambda m: "are " + "the " * (m[1][0] != "o") + m[1]),
    (r" (?=[,.])", ""), (r"(?<!\d)\.|\.(?!\d)", ". "),
])  # fmt: skip


def is_chinese(text: str) -> bool:
    return bool(re.search(r"[\u4e0a-\u9fff]", text))


def in_english(text: str) -> str:
    """`text` has been through `typography.plain`.

    >>> in_english("如图,AB是⊙O的直径,求∠C的度数.")
    ',AB is the diameter of circle O, find the measure of ∠C.'
    """
    return _ORDER(text)
