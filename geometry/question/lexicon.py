"""The words of questions, by the part that they play in `grammar.lark`."""

import re

from geometry.vocabulary import POLYGONS

SHAPES = {name.lower(): name for name in POLYGONS} | {
    "trapezium": "Trapezoid", "figure": "Shape", "region": "Shape", "circle": "Circle",
    "sector": "Sector", "line": "Line", "segment": "Line", "ray": "Line", "point": "Point",
    "vertex": "Point", "angle": "Angle", "arc": "Arc", "semicircle": "Semicircle",
    "ring": "Shape", "annulus": "Shape", "part": "Shape", "transversal": "Line",
}  # fmt: skip
# Nouns that take "of": each is a quantity (`AreaOf`), a role (`IsMedianOf`), or both.
ROLES = {
    "area": "Area", "perimeter": "Perimeter", "circumference": "Circumference",
    "radius": "Radius", "diameter": "Diameter", "chord": "Chord", "center": "Center",
    "height": "Height", "altitude": "Altitude", "base": "Base", "width": "Width", "side": "Side",
    "leg": "Leg", "hypotenuse": "Hypotenuse", "diagonal": "Diagonal", "apothem": "Apothem",
    "median": "Median", "midsegment": "Midsegment", "midpoint": "Midpoint", "secant": "Secant",
    "centroid": "Centroid", "incenter": "Incenter", "circumcenter": "Circumcenter",
    "orthocenter": "Orthocenter", "bisector": "Bisector", "length": "Length",
    "perpendicular_bisector": "PerpendicularBisector", "angle_bisector": "AngleBisector",
    "central_angle": "CentralAngle", "interior_angle": "InteriorAngle", "angle_sum": "AngleSum",
    "exterior_angle": "ExteriorAngle", "base_angle": "BaseAngle", "vertex_angle": "VertexAngle",
    "supplement": "Supplement", "complement": "Complement", "inradius": "Inradius",
    "circumradius": "Circumradius",
    "measure": "Measure", "value": "Measure", "size": "Measure", "sine": "Sin", "cosine": "Cos",
}  # fmt: skip
ADJECTIVES = {
    "regular": "Regular", "equilateral": "Equilateral", "equiangular": "Equiangular",
    "isosceles": "Isosceles", "right": "Right", "minor": "Minor", "major": "Major",
    "reflex": "Major", "cyclic": "Cyclic",
    "shaded": "Shaded", "unshaded": "Unshaded", "white": "Unshaded",
    "blue": "Blue", "green": "Green", "red": "Red", "pink": "Red", "yellow": "Yellow",
    "orange": "Yellow", "purple": "Purple", "gray": "Grey", "grey": "Grey",
}  # fmt: skip
RELATIONS = {
    "parallel": "Parallel", "perpendicular": "Perpendicular", "congruent": "Congruent",
    "similar": "Similar", "equal": "Equals", "tangent": "Tangent", "inscribed": "InscribedIn",
    "circumscribed": "CircumscribedTo", "complementary": "Complementary",
    "supplementary": "Supplementary", "collinear": "Collinear", "opposite": "Opposite",
    "equidistant": "AreEquidistant", "bisect": "Bisects", "extended": "Extended",
    "concyclic": "Concyclic",
}  # fmt: skip
SIGNS = {"=": "Equals", "∥": "Parallel", "⊥": "Perpendicular", "≅": "Congruent", "∼": "Similar"}
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
PLACES = {
    "whole": 0, "integer": 0, "degree": 0, "tenth": 1, "hundredth": 2, "thousandth": 3,
    "ten": -1, "hundred": -2,
}  # fmt: skip
SYNONYMS = {
    "△": "triangle", "⊙": "circle", "▱": "parallelogram", "□": "square", ";": ",", "&": "and",
    "radii": "radiuses", "centre": "center", "incentre": "incenter", "vertices": "vertexs",
    "orthocentre": "orthocenter", "circumcentre": "circumcenter", "rhombi": "rhombuses",
    "calculate": "find", "compute": "find", "determine": "find", "express": "find",
    "evaluate": "find", "give": "find", "given": "if", "suppose": "if", "assume": "if",
    "let": "if", "when": "if", "where": "if", "then": ",", "but": "and", "while": "and",
    "are": "is", "be": "is", "equals": "is", "has": "with", "have": "with", "having": "with",
    "whose": "with", "meet": "intersect", "cross": "intersect", "lie": "is", "lies": "is",
    "about": "to", "around": "to", "into": "in", "inside": "in", "use": "in", "using": "in",
    "for": "in", "consider": "in", "dark": "shaded", "colored": "shaded",
    "coloured": "shaded", "produced": "extended", "touch": "tangent", "enlargement": "similar",
}  # fmt: skip
# A clause with one of these is never set aside.
WEIGHTY = re.compile(
    r"^(?:find|not?|non|never|except|unless|instead|twice|half|double|times|more|less|than|new|"
    r"other|if only|(?:in|de)creas|chang|remov|replac|reduc|enlarg|max|min[iu]|largest|smallest)"
    r"(?:$|[a-z]{1,5}$(?<!note)(?<!north))|[不倍半最变增减]"
)
# Words that change nothing: articles, and what a figure's name already says.
IDLE = {
    "the", "an", "its", "each", "all", "any", "both", "that", "this", "these", "please", "also",
    "total", "composite", "entire", "whole", "variable", "long", "respectively", "shown", "drawn",
    "indicated", "missing", "unknown", "interior", "central", "degree", "deg", "°", "exact",
    "compound", "straight", "shortest", "below", "above",
    "marked", "labelled", "labeled", "here", "following", "now", "hence",
}  # fmt: skip
