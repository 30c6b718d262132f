"""The theorems on lines, triangles, quadrilaterals and circles. Adding one is one entry here.

Sums of angles need no rule: an angle is a difference of directions, so they are linear algebra.
∠ is an ordinary angle, ∡ is directed, and ⌒AOB is the arc from A to B about O.
"""

from geometry.deduction.rule import Rule

_CENTRE = "OA = OB; OA = OC"
_FOUR = "OA = OB; OA = OC; OA = OD"
_SIMILAR, _CONGRUENT = "△ABC ∼ △DEF", "△ABC ≅ △DEF"
_DIVIDED = "line ABC; line DEF"
_ALIKE = "AB/BC = DE/EF"

ONE_LINE = Rule("points of one line", "AB ∥ AC", "line ABC", "B<C")
ADDITION = Rule("segment addition", "line ABC", "AB + BC = AC", "between ABC; A<C")
STRAIGHT = Rule(
    "only a straight path is as short as the distance", "AB + BC = AC", "line ABC", "A<C"
)
EQUAL_RADII = Rule(
    "points that are equally far from a centre",
    _FOUR,
    "circle ABCD",
    "A<B; B<C; C<D",
    "circle ABCD",
)
AA = Rule("AA similarity", "∠ABC = ∠DEF; ∠BCA = ∠EFD", _SIMILAR)

# fmt: off
ISOSCELES = [
    Rule("base angles of an isosceles triangle", "AB = AC", "∠ABC = ∠ACB", "B<C"),
    Rule("sides opposite equal angles", "∠ABC = ∠ACB", "AB = AC", "B<C"),
]

SYMMETRY = [
    Rule("a perpendicular from the centre or apex bisects the chord or base",
         "AB = AC; line BDC; AD ⊥ DB", "D bisects BC"),
    Rule("the altitude of an isosceles triangle bisects its apex",
         "AB = AC; line BDC; AD ⊥ DB", "∠BAD = ∠CAD"),
    Rule("the median of an isosceles triangle is an altitude",
         "D bisects BC; AB = AC", "AD ⊥ BC", "triangle ABC; B<C"),
    Rule("a point of the perpendicular bisector is equally far from both ends",
         "D bisects BC; AD ⊥ DB", "AB = AC"),
    Rule("a point that is equally far from the sides of an angle is on its bisector",
         "AB ⊥ BP; PB = PC; AC ⊥ CP", "∠BAP = ∠CAP", "B<C"),
    Rule("a point of an angle's bisector is equally far from its sides",
         "AB ⊥ BP; AC ⊥ CP; ∠BAP = ∠CAP", "PB = PC", "B<C"),
    Rule("two points that are equally far from both ends fix the perpendicular bisector",
         "AB = AC; DB = DC", "AD ⊥ BC", "A<D; B<C"),
]

CONGRUENCE = [
    Rule("SSS congruence", "AB = DE; BC = EF; AC = DF", _CONGRUENT, "A<B; B<C", _CONGRUENT),
    Rule("SAS congruence", "AB = DE; ∠ABC = ∠DEF; BC = EF", _CONGRUENT, "A<C", _CONGRUENT),
    Rule("ASA congruence", "∠BAC = ∠EDF; AB = DE; ∠ABC = ∠DEF", _CONGRUENT, "A<B", _CONGRUENT),
    Rule("hypotenuse-leg congruence",
         "AB ⊥ BC; DE ⊥ EF; AC = DF; AB = DE", _CONGRUENT, "", _CONGRUENT),
]

SIDES_OF_SIMILAR = Rule(
    "corresponding sides of similar triangles", _SIMILAR, "AB/DE = BC/EF", "A<C")
SIMILARITY = [
    SIDES_OF_SIMILAR,
    Rule("SAS similarity", "AB/DE = BC/EF; ∠ABC = ∠DEF", _SIMILAR, "A<C", _SIMILAR),
    Rule("SSS similarity", "AB/DE = BC/EF; AB/DE = AC/DF", _SIMILAR, "A<B; B<C", _SIMILAR),
    Rule("hypotenuse-leg similarity", "AB ⊥ BC; DE ⊥ EF; AB/DE = AC/DF", _SIMILAR, "", _SIMILAR),
    Rule("two sides and an opposite angle, the other being acute in both or obtuse in both",
         "AB/DE = AC/DF; ∠ABC = ∠DEF", _SIMILAR, "alike ACBDFE", _SIMILAR),
]

DIVISION = [
    Rule("parts in the same ratio", f"{_DIVIDED}; {_ALIKE}", "AB/AC = DE/DF",
         "between ABC; between DEF", _ALIKE),
    Rule("parts in the same ratio", f"{_DIVIDED}; AB/AC = DE/DF", _ALIKE,
         "between ABC; between DEF", _ALIKE),
]

PROPORTION = [
    Rule("three parallels cut lines in proportion", f"{_DIVIDED}; AD ∥ BE; BE ∥ CF", _ALIKE,
         "triangle ABE; triangle DEB; A<C", _ALIKE),
    Rule("a line that cuts the legs of a trapezoid in proportion is parallel to its bases",
         f"{_DIVIDED}; AD ∥ CF; {_ALIKE}", "BE ∥ AD",
         "between ABC; between DEF; triangle ACD; A<C", _ALIKE),
    Rule("angle bisector theorem", "line BDC; ∡(AB, AD) = ∡(AD, AC)", "BD/DC = AB/AC",
         "triangle ABC; B<C", "∡(AB, AD) = ∡(AD, AC)"),
    Rule("converse of the angle bisector theorem", "line BDC; BD/DC = AB/AC",
         "∡(AB, AD) = ∡(AD, AC)", "triangle ABC; B<C", "∡(AB, AD) = ∡(AD, AC)"),
]

CENTRES = [
    Rule("the angle bisectors of a triangle meet in one point",
         "∡(AB, AI) = ∡(AI, AC); ∡(BA, BI) = ∡(BI, BC)", "∡(CA, CI) = ∡(CI, CB)",
         "triangle ABC; A<B"),
    Rule("the altitudes of a triangle meet in one point",
         "AH ⊥ BC; BH ⊥ AC", "CH ⊥ AB", "triangle ABC; A<B; A<H"),
]

CIRCLES = [
    Rule("equal angles on one segment put its ends and their vertices on a circle",
         "∡(CA, CB) = ∡(DA, DB)", "circle ABCD", "triangle ABC", "circle ABCD"),
    Rule("a point that sees a chord at half its central angle is on the circle",
         "OA = OB; ∡(AO, AB) + ∡(CB, CA) = 90°", "OA = OC", "triangle ABC; A<B",
         "OA = OB; OA = OC"),
]

SQUARES = [
    Rule("Pythagorean theorem", "AB ⊥ BC", "AB² + BC² = AC²", "A<C"),
    Rule("converse of the Pythagorean theorem", "AB² + BC² = AC²", "AB ⊥ BC", "A<C", "AB ⊥ BC"),
]

DIAGONALS = [
    Rule("perpendicular lines give equal sums of squares",
         "AB ⊥ CD", "AC² + BD² = AD² + BC²", "A<B; C<D; A<C"),
    Rule("equal sums of squares make the lines perpendicular",
         "AC² + BD² = AD² + BC²", "AB ⊥ CD", "A<B; C<D; A<C", "AB ⊥ CD"),
    Rule("Apollonius's theorem", "M bisects BC", "AB² + AC² = 2·AM² + 2·BM²", "B<C"),
]

TRANSVERSALS = [
    Rule("Menelaus's theorem", "line BDC; line AEC; line DEF; line AFB",
         "BD·CE·AF = DC·EA·FB", "triangle ABC; B<C; A<B"),
    Rule("converse of Menelaus's theorem", "line BDC; line AEC; line AFB; BD·CE·AF = DC·EA·FB",
         "line DEF", "triangle ABC; B<C; A<B; outside BDCCEAAFB",
         "line BDC; line AEC; line DEF"),
]

QUADRILATERALS = [
    Rule("opposite sides of a parallelogram", "parallelogram ABCD", "AB = DC",
         "triangle ABC; A<B; A<C; A<D", "AB ∥ DC"),
    Rule("the diagonals of a parallelogram bisect each other",
         "parallelogram ABCD; line AEC; line BED", "E bisects AC", "triangle ABC; A<C; B<D",
         "AB ∥ DC"),
    Rule("the diagonals of a rectangle are equal", "rectangle ABCD", "AC = BD",
         "A<B; A<C; B<D", "AB ∥ DC"),
    Rule("the sides of a rhombus are equal", "rhombus ABCD", "AB = AD; AB = CD; AD = CD; BC = CD",
         "triangle ABC; A<B; A<C; A<D", "AB ∥ DC"),
    Rule("a side of a rhombus is the hypotenuse to its half diagonals", "rhombus ABCD",
         "AB² = (AC/2)² + (BD/2)²", "triangle ABC; A<B; A<C; A<D", "AB ∥ DC"),
    Rule("opposite angles of a cyclic quadrilateral", "cyclic ABCD", "∠ABC + ∠ADC = 180°",
         "convex ABCD", "circle ACBD"),
    Rule("the diagonal of a square", "square ABCD", "AC = √2·AB", "A<C; B<D", "AB ∥ DC"),
    Rule("the diagonals of a rhombus are perpendicular", "rhombus ABCD", "AC ⊥ BD",
         "triangle ABC; A<B; A<C; B<D", "AB ∥ DC"),
    Rule("a diagonal of a rhombus bisects its angles", "rhombus ABCD", "∠BAC = ∠DAC", "B<D",
         "AB ∥ DC"),
    Rule("the unequal sides of a kite make equal angles", "AB = AD; CB = CD", "∠ABC = ∠ADC",
         "A<C; B<D"),
    Rule("base angles of an isosceles trapezoid", "AB ∥ DC; AD = BC", "∠DAB = ∠CBA",
         "convex ABCD; alike DABCBA; A<B"),
    Rule("the legs and the diagonals of an isosceles trapezoid are equal",
         "AB ∥ DC; ∠DAB = ∠CBA", "AD = BC; AC = BD", "convex ABCD; A<B"),
    Rule("a quadrilateral with equal opposite sides is a parallelogram", "AB = DC; AD = BC",
         "parallelogram ABCD", "convex ABCD; A<B; A<C; B<D", "AB ∥ DC"),
    Rule("a quadrilateral with two equal and parallel sides is a parallelogram",
         "AB ∥ DC; AB = DC", "parallelogram ABCD", "convex ABCD; A<B; A<C; A<D"),
    Rule("a quadrilateral whose diagonals bisect each other is a parallelogram",
         "E bisects AC; E bisects BD", "parallelogram ABCD", "triangle ABC; A<C; B<D; A<B"),
]

MIDPOINTS = [
    Rule("midsegment of a triangle", "D bisects AB; E bisects AC", "DE ∥ BC; DE = BC/2",
         "triangle ABC; B<C"),
    Rule("midsegment of a trapezoid", "AB ∥ DC; E bisects AD; F bisects BC",
         "EF = (AB + DC)/2; EF ∥ AB", "convex ABCD; A<B; A<C; A<D"),
    Rule("the median to the hypotenuse is half of it", "M bisects AC; AB ⊥ BC", "MB = MA"),
    Rule("two medians meet at the centroid", "D bisects BC; E bisects AC; line AGD; line BGE",
         "G centroid of ABC; AG = 2·GD", "triangle ABC"),
    Rule("the centroid is two thirds of the way along a median",
         "line AGD; line BDC; G centroid of ABC", "D bisects BC; AG = 2·GD",
         "between AGD; between BDC; triangle ABC; B<C"),
    Rule("the centroid is two thirds of the way along a median",
         "D bisects BC; G centroid of ABC", "line AGD; AG = 2·GD",
         "between AGD; triangle ABC; B<C", "D bisects BC; line AGD"),
]

ARCS = [
    Rule("an angle in a semicircle is a right angle", "O bisects AB; OA = OC", "AC ⊥ CB", "A<B"),
    Rule("inscribed angle theorem", _CENTRE, "∠ACB = 1/2·⌒AOB", "rising ABC"),
    Rule("inscribed angles on one arc", _FOUR, "∠ACB = ∠ADB", "same ABCD; A<B; C<D"),
    Rule("opposite angles of an inscribed quadrilateral", _FOUR, "∠ACB + ∠ADB = 180°",
         "opposite ABCD; A<B; C<D"),
    Rule("tangent-chord angle", "OA = OB; OA ⊥ AT", "∠TAB = 1/2·⌒AOB",
         "rising OAT; triangle TAB"),
    Rule("tangent-chord angle", "OA = OB; OA ⊥ AT", "∠TAB = 1/2·⌒BOA",
         "rising OTA; triangle TAB"),
    Rule("two tangents from one point are equal", "OA = OB; OA ⊥ AP; OB ⊥ BP", "PA = PB", "A<B"),
    Rule("equal chords have equal central angles", f"{_FOUR}; AB = CD", "∠AOB = ∠COD",
         "A<B; C<D; A<C"),
    Rule("chords that are equally far from the centre are equal",
         "OA = OB; line APB; AB ⊥ OP; OA = OC; OA = OD; line CQD; CD ⊥ OQ; OP = OQ", "AB = CD",
         "A<B; C<D; P<Q"),
    Rule("equal arcs have equal chords", f"{_FOUR}; ∠AOB = ∠COD", "AB = CD", "A<B; C<D; A<C"),
    Rule("two chords meet at half the sum of their arcs",
         "line APC; OA = OC; OA = OB; line BPD; OA = OD", "∠APB = 1/2·(⌒AOB + ⌒COD)",
         "between APC; between BPD; rising ABC; A<C; apart OP"),
    Rule("two secants meet at half the difference of their arcs",
         "line PAC; OA = OC; OA = OB; line PBD; OA = OD", "∠APB = 1/2·(⌒DOC - ⌒AOB)",
         "between PAC; between PBD; rising ABC"),
    Rule("a tangent and a secant meet at half the difference of their arcs",
         "line PAB; OA = OB; OA = OT; OT ⊥ TP", "∠APT = 1/2·(⌒TOB - ⌒AOT)",
         "between PAB; rising ATB"),
    Rule("a tangent and a secant meet at half the difference of their arcs",
         "line PAB; OA = OB; OA = OT; OT ⊥ TP", "∠APT = 1/2·(⌒BOT - ⌒TOA)",
         "between PAB; rising TAB"),
]

PRODUCTS = [
    Rule("intersecting chords", "line APC; OA = OC; OA = OB; line BPD; OA = OD", "PA·PC = PB·PD",
         "between APC; triangle APB; A<C; B<D; A<B"),
    Rule("two secants from one point", "line PAC; OA = OC; OA = OB; line PBD; OA = OD",
         "PA·PC = PB·PD", "between PAC; between PBD; triangle APB; A<B"),
    Rule("a tangent and a secant from one point", "line PAB; OA = OB; OA = OT; OT ⊥ TP",
         "PT² = PA·PB", "between PAB"),
]

SPLITTING = [
    Rule("the altitude to the hypotenuse is a geometric mean", "AC ⊥ CB; line ADB; CD ⊥ DA",
         "CD² = AD·DB", "A<B"),
    Rule("a leg is a geometric mean", "AC ⊥ CB; line ADB; CD ⊥ DA", "AC² = AD·AB"),
    Rule("a parallel to a side cuts the other two in proportion", "line ADB; line AEC; DE ∥ BC",
         "AD/DB = AE/EC", "triangle ABC; between ADB; B<C"),
    Rule("a line that cuts two sides in proportion is parallel to the third",
         "line ADB; line AEC; AD/DB = AE/EC", "DE ∥ BC",
         "triangle ABC; between ADB; between AEC; B<C"),
]

RIGHT_TRIANGLES = [
    Rule("30°-60°-90° triangle", "AC ⊥ CB; ∠BAC = 30°", "AB = 2·BC; AC = √3·BC; AC = √3·AB/2"),
    Rule("30°-60°-90° triangle", "AC ⊥ CB; ∠ABC = 60°", "AB = 2·BC; AC = √3·BC; AC = √3·AB/2"),
    Rule("45°-45°-90° triangle", "AC ⊥ CB; ∠BAC = 45°", "AC = BC; AB = √2·BC; AB = √2·AC"),
]

RATIOS = [
    Rule("sine in a right triangle", "AC ⊥ CB", "sin(∠BAC) = BC/AB"),
    Rule("cosine in a right triangle", "AC ⊥ CB", "cos(∠BAC) = AC/AB"),
    Rule("tangent in a right triangle", "AC ⊥ CB", "tan(∠BAC) = BC/AC"),
]

LAWS = [
    Rule("law of sines", "", "BC/sin(∠BAC) = AC/sin(∠ABC)", "A<B"),
    Rule("law of cosines", "", "AB² = AC² + BC² - 2·AC·BC·cos(∠ACB)", "A<B"),
]
# fmt: on
