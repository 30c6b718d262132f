import MiniF2F.Discrete
/-!
The reals as any structure with the laws of `Reals`. That list is all that is assumed, and each law
has the name of its counterpart in Mathlib. A theorem proved for every such structure holds of ℝ.
-/
section
open Lean Std

class Reals where
  carrier : Type
  [field : Grind.Field carrier] -- Real.instField
  [le : LE carrier]
  [lt : LT carrier]
  [linear : IsLinearOrder carrier] -- Real.linearOrder
  [lawful : LawfulOrderLT carrier] -- lt_iff_le_not_ge
  [ordered : Grind.OrderedRing carrier] -- Real.instIsStrictOrderedRing
  (sqrt exp log sin cos : carrier → carrier)
  pi : carrier
  floor : carrier → Int
  floor_le : ∀ x, field.intCast.intCast (floor x) ≤ x -- Int.floor_le
  lt_floor_add_one : ∀ x, x < field.intCast.intCast (floor x) + 1 -- Int.lt_floor_add_one
  sqrt_nonneg : ∀ x, 0 ≤ sqrt x -- Real.sqrt_nonneg, and so on in the namespace Real
  mul_self_sqrt : ∀ {x}, 0 ≤ x → sqrt x * sqrt x = x
  sqrt_eq_zero_of_nonpos : ∀ {x}, x ≤ 0 → sqrt x = 0
  exp_add : ∀ x y, exp (x + y) = exp x * exp y
  add_one_le_exp : ∀ x, x + 1 ≤ exp x
  exp_log : ∀ {x}, 0 < x → exp (log x) = x
  log_neg_eq_log : ∀ x, log (-x) = log x
  log_zero : log 0 = 0
  sin_sq_add_cos_sq : ∀ x, sin x ^ 2 + cos x ^ 2 = 1
  sin_add : ∀ x y, sin (x + y) = sin x * cos y + cos x * sin y
  cos_add : ∀ x y, cos (x + y) = cos x * cos y - sin x * sin y
  cos_pi_div_two : cos (pi / 2) = 0
  sin_pos_of_pos_of_lt_pi : ∀ {x}, 0 < x → x < pi → 0 < sin x
  pi_gt_three : 3 < pi
  pi_lt_four : pi < 4

noncomputable section
variable [m : Reals]

def Real := m.carrier
notation "ℝ" => Real
instance : Grind.Field ℝ := m.field
instance : LE ℝ := m.le
instance : LT ℝ := m.lt
instance : IsLinearOrder ℝ := m.linear
instance : LawfulOrderLT ℝ := m.lawful
instance : Grind.OrderedRing ℝ := m.ordered
instance : NatCast ℝ := Grind.Semiring.natCast
instance : IntCast ℝ := Grind.Ring.intCast
instance : NatPow ℝ := ⟨Grind.Semiring.npow.hPow⟩
instance : Pow ℝ ℤ := ⟨Grind.Field.zpow.hPow⟩
instance : OfScientific ℝ := ⟨fun n s e => if s then (n : ℝ) / 10 ^ e else (n : ℝ) * 10 ^ e⟩
instance : Grind.LawfulOfScientific ℝ := ⟨rfl⟩
instance : DecidableEq ℝ := fun _ _ => Classical.propDecidable _
instance : DecidableLE ℝ := fun _ _ => Classical.propDecidable _
instance : DecidableLT ℝ := fun _ _ => Classical.propDecidable _
instance : Max ℝ := maxOfLe
instance : Min ℝ := minOfLe
@[grind =] theorem max_def (a b : ℝ) : max a b = if a ≤ b then b else a := rfl
@[grind =] theorem min_def (a b : ℝ) : min a b = if a ≤ b then a else b := rfl
@[coe] def Rat.cast (q : ℚ) : ℝ := q.num / q.den
instance : CoeTail ℚ ℝ := ⟨Rat.cast⟩
def Irrational (x : ℝ) := ∀ q : ℚ, (q : ℝ) ≠ x

export Grind.OrderedRing (mul_pos mul_nonneg sq_nonneg)
theorem zpow_neg (a : ℝ) (n : ℤ) : a ^ (-n) = (a ^ n)⁻¹ := Grind.Field.zpow_neg a n
theorem zpow_ofNat (a : ℝ) (n : ℕ) : a ^ (no_index (OfNat.ofNat n) : ℤ) = a ^ (OfNat.ofNat n : ℕ) :=
  Grind.Field.zpow_natCast a n

section Ordered
omit m
attribute [local instance] Grind.Semiring.natCast Grind.Ring.intCast
variable {K : Type} [Grind.CommRing K] [LE K] [LT K] [IsLinearOrder K] [LawfulOrderLT K] [Grind.OrderedRing K]
open Grind.OrderedRing

theorem pow_pos {a : K} (h : 0 < a) (n : ℕ) : 0 < a ^ n := by
  induction n with
  | zero => grind
  | succ n ih => rw [Grind.Semiring.pow_succ]; exact mul_pos ih h
theorem Nat.cast_le {a b : ℕ} : (a : K) ≤ b ↔ a ≤ b := ⟨le_of_natCast_le_natCast _ _, natCast_le_natCast_of_le _ _⟩
theorem Int.cast_le {a b : ℤ} : (a : K) ≤ b ↔ a ≤ b := ⟨le_of_intCast_le_intCast _ _, fun h => by
  have := lt_of_intCast_lt_intCast (R := K) b a; grind⟩

class LawfulAbs (α : Type) [Max α] [Neg α] [LE α] [LT α] [OfNat α 0] : Prop where
  split (a : α) : abs a = a ∧ 0 ≤ a ∨ abs a = -a ∧ a < 0
theorem abs_cases [Max α] [Neg α] [LE α] [LT α] [OfNat α 0] [LawfulAbs α] (a : α) :
    abs a = a ∧ 0 ≤ a ∨ abs a = -a ∧ a < 0 := LawfulAbs.split a
instance : LawfulAbs ℤ := ⟨by grind [abs]⟩
instance : LawfulAbs ℚ := ⟨by grind [abs]⟩
end Ordered
instance : LawfulAbs ℝ := ⟨by grind [abs]⟩
attribute [grind] abs

/-! ## Casts, for `norm_cast` and `push_cast` -/

namespace Real
@[norm_cast] theorem natCast_ofNat (n : ℕ) : ((no_index (OfNat.ofNat n) : ℕ) : ℝ) = OfNat.ofNat n :=
  (Grind.Semiring.ofNat_eq_natCast n).symm
@[norm_cast] theorem intCast_ofNat (n : ℕ) : ((no_index (OfNat.ofNat n) : ℤ) : ℝ) = OfNat.ofNat n := Grind.Ring.intCast_ofNat n
@[norm_cast] theorem natCast_add (a b : ℕ) : ((a + b : ℕ) : ℝ) = a + b := Grind.Semiring.natCast_add a b
@[norm_cast] theorem natCast_mul (a b : ℕ) : ((a * b : ℕ) : ℝ) = a * b := Grind.Semiring.natCast_mul a b
@[norm_cast] theorem natCast_pow (a b : ℕ) : ((a ^ b : ℕ) : ℝ) = (a : ℝ) ^ b := Grind.Semiring.natCast_pow a b
@[norm_cast] theorem intCast_add (a b : ℤ) : ((a + b : ℤ) : ℝ) = a + b := Grind.Ring.intCast_add a b
@[norm_cast] theorem intCast_sub (a b : ℤ) : ((a - b : ℤ) : ℝ) = a - b := Grind.Ring.intCast_sub a b
@[norm_cast] theorem intCast_neg (a : ℤ) : ((-a : ℤ) : ℝ) = -a := Grind.Ring.intCast_neg a
@[norm_cast] theorem intCast_mul (a b : ℤ) : ((a * b : ℤ) : ℝ) = a * b := Grind.Ring.intCast_mul a b
@[norm_cast] theorem intCast_pow (a : ℤ) (b : ℕ) : ((a ^ b : ℤ) : ℝ) = (a : ℝ) ^ b := Grind.Ring.intCast_pow a b
@[norm_cast] theorem intCast_natCast (a : ℕ) : ((a : ℤ) : ℝ) = a := Grind.Ring.intCast_natCast a
@[norm_cast] theorem natCast_le {a b : ℕ} : (a : ℝ) ≤ b ↔ a ≤ b := Nat.cast_le
@[norm_cast] theorem intCast_le {a b : ℤ} : (a : ℝ) ≤ b ↔ a ≤ b := Int.cast_le
@[norm_cast] theorem natCast_lt {a b : ℕ} : (a : ℝ) < b ↔ a < b := by have := @natCast_le _ b a; grind
@[norm_cast] theorem intCast_lt {a b : ℤ} : (a : ℝ) < b ↔ a < b := by have := @intCast_le _ b a; grind
@[norm_cast] theorem natCast_inj {a b : ℕ} : (a : ℝ) = b ↔ a = b := by
  have := @natCast_le _ a b; have := @natCast_le _ b a; grind
@[norm_cast] theorem intCast_inj {a b : ℤ} : (a : ℝ) = b ↔ a = b := by
  have := @intCast_le _ a b; have := @intCast_le _ b a; grind
end Real

/-! ## Floors -/

class FloorRing (α : Type) where
  floor : α → ℤ
instance : FloorRing ℝ := ⟨m.floor⟩
instance : FloorRing ℚ := ⟨Rat.floor⟩
def Int.floor [FloorRing α] (x : α) : ℤ := FloorRing.floor x
def Int.ceil [FloorRing α] [Neg α] (x : α) : ℤ := -Int.floor (-x)
def Nat.floor [FloorRing α] (x : α) : ℕ := (Int.floor x).toNat
def Nat.ceil [FloorRing α] [Neg α] (x : α) : ℕ := (Int.ceil x).toNat
notation "⌊" x "⌋" => Int.floor x
notation "⌈" x "⌉" => Int.ceil x

namespace Int
theorem floor_le (x : ℝ) : (⌊x⌋ : ℝ) ≤ x := m.floor_le x
theorem lt_floor_add_one (x : ℝ) : x < ⌊x⌋ + 1 := m.lt_floor_add_one x
theorem le_ceil (x : ℝ) : x ≤ ⌈x⌉ := by have := floor_le (-x); rw [ceil, Real.intCast_neg]; grind
theorem ceil_lt_add_one (x : ℝ) : (⌈x⌉ : ℝ) < x + 1 := by have := lt_floor_add_one (-x); rw [ceil, Real.intCast_neg]; grind
theorem floor_eq_iff {x : ℝ} {z : ℤ} : ⌊x⌋ = z ↔ z ≤ x ∧ x < z + 1 := by
  have := floor_le x; have := lt_floor_add_one x
  have := @Real.intCast_lt _ ⌊x⌋ (z + 1); have := @Real.intCast_lt _ z (⌊x⌋ + 1)
  grind
theorem ceil_eq_iff {x : ℝ} {z : ℤ} : ⌈x⌉ = z ↔ z - 1 < x ∧ x ≤ z := by
  have := @floor_eq_iff _ (-x) (-z); grind [ceil]
end Int

/-! ## Roots, logarithms, powers and trigonometry -/

namespace Real
def sqrt : ℝ → ℝ := m.sqrt
def exp : ℝ → ℝ := m.exp
def log : ℝ → ℝ := m.log
def sin : ℝ → ℝ := m.sin
def cos : ℝ → ℝ := m.cos
protected def pi : ℝ := m.pi
prefix:max "√" => Real.sqrt
scoped notation "π" => Real.pi
def tan (x : ℝ) := sin x / cos x
def logb (b x : ℝ) := log x / log b
def rpow (x y : ℝ) : ℝ :=
  if 0 < x then exp (log x * y) else if x = 0 then (if y = 0 then 1 else 0) else exp (log x * y) * cos (y * π)
instance : Pow ℝ ℝ := ⟨rpow⟩
variable {x y : ℝ}

theorem sqrt_nonneg (x : ℝ) : 0 ≤ √x := m.sqrt_nonneg x
theorem mul_self_sqrt (h : 0 ≤ x) : √x * √x = x := m.mul_self_sqrt h
theorem sqrt_eq_zero_of_nonpos (h : x ≤ 0) : √x = 0 := m.sqrt_eq_zero_of_nonpos h
theorem sqrt_pos : 0 < √x ↔ 0 < x := by
  have := sqrt_nonneg x; have := @mul_self_sqrt _ x; have := @sqrt_eq_zero_of_nonpos _ x
  by_cases h : √x = 0
  · simp only [h, Grind.Semiring.mul_zero] at *; grind
  · grind
theorem sqrt_eq_cases : √x = y ↔ y * y = x ∧ 0 ≤ y ∨ x < 0 ∧ y = 0 := by
  have := sqrt_nonneg x; have := @mul_self_sqrt _ x; have := @sqrt_eq_zero_of_nonpos _ x
  refine ⟨by grind, ?_⟩
  rintro (⟨e, h⟩ | _)
  · have := mul_nonneg h h
    have := Grind.Field.of_mul_eq_zero (a := √x - y) (b := √x + y) (by grind)
    grind
  · grind

theorem exp_add (x y : ℝ) : exp (x + y) = exp x * exp y := m.exp_add x y
theorem add_one_le_exp (x : ℝ) : x + 1 ≤ exp x := m.add_one_le_exp x
theorem exp_log (h : 0 < x) : exp (log x) = x := m.exp_log h
theorem log_neg_eq_log (x : ℝ) : log (-x) = log x := m.log_neg_eq_log x
theorem log_zero : log 0 = 0 := m.log_zero
theorem exp_zero : exp 0 = 1 := by
  have h := exp_add 0 0; have := add_one_le_exp 0
  rw [Grind.Semiring.add_zero] at h
  have := Grind.Field.of_mul_eq_zero (a := exp 0) (b := exp 0 - 1) (by grind)
  grind
theorem exp_pos (x : ℝ) : 0 < exp x := by
  have h := exp_add (x / 2) (x / 2); have k := exp_add x (-x)
  rw [show x / 2 + x / 2 = x by grind] at h
  rw [show x + -x = 0 by grind, exp_zero] at k
  have := sq_nonneg (a := exp (x / 2))
  have : exp x ≠ 0 := by grind
  grind
theorem exp_lt_exp_of_lt (h : x < y) : exp x < exp y := by
  have e := exp_add x (y - x); have := add_one_le_exp (y - x)
  rw [show x + (y - x) = y by grind] at e
  have := mul_pos (exp_pos x) (show 0 < exp (y - x) - 1 by grind)
  grind
theorem exp_eq_exp : exp x = exp y ↔ x = y := by
  have := @exp_lt_exp_of_lt _ x y; have := @exp_lt_exp_of_lt _ y x; grind
theorem log_exp (x : ℝ) : log (exp x) = x := exp_eq_exp.mp (exp_log (exp_pos x))
theorem log_one : log 1 = 0 := by rw [← exp_zero, log_exp]
theorem log_lt_log (hx : 0 < x) (h : x < y) : log x < log y := by
  have := @exp_lt_exp_of_lt _ (log y) (log x); have := exp_log hx; have := @exp_log _ y
  grind
theorem log_pos (h : 1 < x) : 0 < log x := log_one ▸ log_lt_log (by grind) h
theorem log_mul (hx : x ≠ 0) (hy : y ≠ 0) : log (x * y) = log x + log y := by
  have positive {a b : ℝ} (ha : 0 < a) (hb : 0 < b) : log (a * b) = log a + log b := by
    rw [← log_exp (log a + log b), exp_add, exp_log ha, exp_log hb]
  have left {a b : ℝ} (ha : a ≠ 0) (hb : 0 < b) : log (a * b) = log a + log b := by
    by_cases h : 0 < a
    · exact positive h hb
    · rw [← log_neg_eq_log a, ← positive (by grind) hb, Grind.Ring.neg_mul, log_neg_eq_log]
  by_cases h : 0 < y
  · exact left hx h
  · rw [← log_neg_eq_log y, ← left hx (by grind), Grind.Ring.mul_neg, log_neg_eq_log]
theorem log_div (hx : x ≠ 0) (hy : y ≠ 0) : log (x / y) = log x - log y := by
  have h := log_mul (x := x / y) (by grind) hy
  rw [Grind.Field.div_mul_cancel hy] at h; grind
theorem log_pow (x : ℝ) (n : ℕ) : log (x ^ n) = n * log x := by
  induction n with
  | zero => rw [show x ^ 0 = 1 by grind, log_one]; grind
  | succ n ih =>
    rw [show x ^ (n + 1) = x ^ n * x from Grind.Semiring.pow_succ x n]
    by_cases h : x = 0
    · rw [h, Grind.Semiring.mul_zero, log_zero]; grind
    · rw [log_mul (mt (Grind.Field.of_pow_eq_zero x n) h) h, ih]; grind
theorem log_sqrt (h : 0 ≤ x) : log √x = log x / 2 := by
  have := log_pow √x 2
  rw [show √x ^ 2 = x by have := mul_self_sqrt h; grind] at this; grind
theorem rpow_def_of_pos (h : 0 < x) (y : ℝ) : x ^ y = exp (log x * y) := if_pos h
theorem rpow_pos_of_pos (h : 0 < x) (y : ℝ) : 0 < x ^ y := rpow_def_of_pos h y ▸ exp_pos _
theorem log_rpow (h : 0 < x) (y : ℝ) : log (x ^ y) = y * log x := by rw [rpow_def_of_pos h, log_exp]; grind

theorem sin_sq_add_cos_sq (x : ℝ) : sin x ^ 2 + cos x ^ 2 = 1 := m.sin_sq_add_cos_sq x
theorem sin_add (x y : ℝ) : sin (x + y) = sin x * cos y + cos x * sin y := m.sin_add x y
theorem cos_add (x y : ℝ) : cos (x + y) = cos x * cos y - sin x * sin y := m.cos_add x y
theorem cos_pi_div_two : cos (π / 2) = 0 := m.cos_pi_div_two
theorem sin_pos_of_pos_of_lt_pi (h : 0 < x) (k : x < π) : 0 < sin x := m.sin_pos_of_pos_of_lt_pi h k
theorem pi_gt_three : 3 < π := m.pi_gt_three
theorem pi_lt_four : π < 4 := m.pi_lt_four
theorem tan_eq_sin_div_cos (x : ℝ) : tan x = sin x / cos x := rfl
theorem sin_two_mul (x : ℝ) : sin (2 * x) = 2 * sin x * cos x := by
  rw [show 2 * x = x + x by grind, sin_add]; grind
theorem cos_two_mul (x : ℝ) : cos (2 * x) = 2 * cos x ^ 2 - 1 := by
  have := sin_sq_add_cos_sq x
  rw [show 2 * x = x + x by grind, cos_add]; grind
end Real

/-! ## The complex numbers, as pairs of reals -/

@[ext] structure Complex where
  (re im : ℝ)
notation "ℂ" => Complex

namespace Complex
@[coe] def ofReal (x : ℝ) : ℂ := ⟨x, 0⟩
def I : ℂ := ⟨0, 1⟩
def normSq (z : ℂ) : ℝ := z.re * z.re + z.im * z.im
protected def abs (z : ℂ) : ℝ := √(normSq z)
notation "‖" z "‖" => Complex.abs z
def mul (z w : ℂ) : ℂ := ⟨z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re⟩
def inv (z : ℂ) : ℂ := ⟨z.re / normSq z, -z.im / normSq z⟩
def npow (z : ℂ) : ℕ → ℂ
  | 0 => ofReal 1
  | n + 1 => mul (npow z n) z
def zpow (z : ℂ) (n : ℤ) : ℂ := if 0 ≤ n then npow z n.toNat else inv (npow z (-n).toNat)
theorem normSq_ne_zero {z : ℂ} (h : z ≠ ofReal 0) : normSq z ≠ 0 := fun zero => h <| by
  have := sq_nonneg (a := z.re); have := sq_nonneg (a := z.im)
  ext <;> apply Grind.Field.of_pow_eq_zero _ 2 <;> grind [normSq]
theorem inv_inv (z : ℂ) : inv (inv z) = z := by
  by_cases h : z = ofReal 0
  · subst h; ext <;> simp only [inv, normSq, ofReal] <;> grind
  · have := normSq_ne_zero h
    have e : normSq (inv z) = (normSq z)⁻¹ := by simp only [inv, normSq] at *; grind
    rw [inv, e]; ext <;> simp only [inv] <;> grind

instance : Add ℂ := ⟨fun z w => ⟨z.re + w.re, z.im + w.im⟩⟩
instance : Sub ℂ := ⟨fun z w => ⟨z.re - w.re, z.im - w.im⟩⟩
instance : Neg ℂ := ⟨fun z => ⟨-z.re, -z.im⟩⟩
instance : Mul ℂ := ⟨mul⟩
instance : Inv ℂ := ⟨inv⟩
instance : Div ℂ := ⟨fun z w => z * w⁻¹⟩
instance : OfNat ℂ n := ⟨ofReal (OfNat.ofNat n)⟩
instance : NatCast ℂ := ⟨fun n => ofReal n⟩
instance : IntCast ℂ := ⟨fun n => ofReal n⟩
instance : NatPow ℂ := ⟨npow⟩
instance : Pow ℂ ℤ := ⟨zpow⟩
instance : Coe ℝ ℂ := ⟨ofReal⟩
instance : DecidableEq ℂ := fun _ _ => Classical.propDecidable _
section Parts
variable (z w : ℂ) (x : ℝ)
@[simp] theorem add_re : (z + w).re = z.re + w.re := rfl
@[simp] theorem add_im : (z + w).im = z.im + w.im := rfl
@[simp] theorem sub_re : (z - w).re = z.re - w.re := rfl
@[simp] theorem sub_im : (z - w).im = z.im - w.im := rfl
@[simp] theorem neg_re : (-z).re = -z.re := rfl
@[simp] theorem neg_im : (-z).im = -z.im := rfl
@[simp] theorem mul_re : (z * w).re = z.re * w.re - z.im * w.im := rfl
@[simp] theorem mul_im : (z * w).im = z.re * w.im + z.im * w.re := rfl
@[simp] theorem inv_re : z⁻¹.re = z.re / normSq z := rfl
@[simp] theorem inv_im : z⁻¹.im = -z.im / normSq z := rfl
@[simp] theorem ofReal_re : (x : ℂ).re = x := rfl
@[simp] theorem ofReal_im : (x : ℂ).im = 0 := rfl
@[simp] theorem re_ofNat (n : ℕ) : (no_index (OfNat.ofNat n) : ℂ).re = OfNat.ofNat n := rfl
@[simp] theorem im_ofNat (n : ℕ) : (no_index (OfNat.ofNat n) : ℂ).im = 0 := rfl
@[simp] theorem natCast_re (n : ℕ) : (n : ℂ).re = n := rfl
@[simp] theorem natCast_im (n : ℕ) : (n : ℂ).im = 0 := rfl
@[simp] theorem intCast_re (n : ℤ) : (n : ℂ).re = n := rfl
@[simp] theorem intCast_im (n : ℤ) : (n : ℂ).im = 0 := rfl
@[simp] theorem I_re : I.re = 0 := rfl
@[simp] theorem I_im : I.im = 1 := rfl
theorem normSq_apply : normSq z = z.re * z.re + z.im * z.im := rfl
end Parts

local macro "by_parts" : tactic => `(tactic| (intros; ext <;> simp <;> grind))
instance : Grind.Field ℂ where
  nsmul := ⟨fun n z => n * z⟩
  zsmul := ⟨fun n z => n * z⟩
  add_zero := by by_parts
  add_comm := by by_parts
  add_assoc := by by_parts
  mul_assoc := by by_parts
  mul_comm := by by_parts
  mul_one := by by_parts
  one_mul := by by_parts
  left_distrib := by by_parts
  right_distrib := by by_parts
  zero_mul := by by_parts
  mul_zero := by by_parts
  pow_zero _ := rfl
  pow_succ _ _ := rfl
  ofNat_succ n := Complex.ext (Grind.Semiring.ofNat_succ n) (by simp; grind)
  ofNat_eq_natCast n := congrArg ofReal (Grind.Semiring.ofNat_eq_natCast n)
  neg_add_cancel := by by_parts
  sub_eq_add_neg := by by_parts
  neg_zsmul i z := show ((-i : ℤ) : ℂ) * z = -(i * z) by by_parts
  zsmul_natCast_eq_nsmul n z := congrArg (ofReal · * z) (Grind.Ring.intCast_natCast n)
  intCast_ofNat n := congrArg ofReal (Grind.Ring.intCast_ofNat n)
  intCast_neg := by by_parts
  div_eq_mul_inv _ _ := rfl
  zero_ne_one h := Grind.Field.zero_ne_one (congrArg re h)
  inv_zero := by by_parts
  mul_inv_cancel h := by have := normSq_ne_zero h; ext <;> simp <;> grind [normSq]
  zpow_zero _ := rfl
  zpow_succ _ _ := rfl
  zpow_neg z n := by
    show zpow z (-n) = inv (zpow z n)
    rcases Int.lt_trichotomy n 0 with h | rfl | h
    · rw [zpow, zpow, if_pos (by omega), if_neg (by omega), inv_inv]
    · show (1 : ℂ) = (1 : ℂ)⁻¹; ext <;> simp [normSq] <;> grind
    · rw [zpow, zpow, if_neg (by omega), if_pos (by omega), Int.neg_neg]
instance : Grind.IsCharP ℂ 0 where
  ofNat_ext_iff := Iff.trans ⟨congrArg re, congrArg ofReal⟩ (Grind.IsCharP.ofNat_ext_iff (α := ℝ) 0)

theorem I_mul_I : I * I = -1 := by by_parts
@[norm_cast] theorem ofReal_mul (x y : ℝ) : ((x * y : ℝ) : ℂ) = x * y := by by_parts
@[norm_cast] theorem ofReal_add (x y : ℝ) : ((x + y : ℝ) : ℂ) = x + y := by by_parts
@[norm_cast] theorem ofReal_ofNat (n : ℕ) : ((no_index (OfNat.ofNat n) : ℝ) : ℂ) = OfNat.ofNat n := rfl
@[norm_cast] theorem ofReal_inj {x y : ℝ} : (x : ℂ) = y ↔ x = y := ⟨congrArg re, congrArg _⟩
end Complex
end
end
