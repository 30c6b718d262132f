import Mathlib
/-!
NOT RUN: this file was written where Mathlib could not be had, so a name may need correcting.

It shows that Mathlib's ℝ has every law that the prelude assumes. The prelude cannot be imported
beside Mathlib, whose names it shares, so its class is stated again; a test keeps the two the same.
The prelude builds ℂ from ℝ as Mathlib does, as pairs, and so assumes nothing about it.
-/
namespace Restatement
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

noncomputable example : Reals where
  carrier := ℝ
  sqrt := Real.sqrt
  exp := Real.exp
  log := Real.log
  sin := Real.sin
  cos := Real.cos
  pi := Real.pi
  floor := Int.floor
  floor_le := Int.floor_le
  lt_floor_add_one := Int.lt_floor_add_one
  sqrt_nonneg := Real.sqrt_nonneg
  mul_self_sqrt := Real.mul_self_sqrt
  sqrt_eq_zero_of_nonpos := Real.sqrt_eq_zero_of_nonpos
  exp_add := Real.exp_add
  add_one_le_exp := Real.add_one_le_exp
  exp_log := Real.exp_log
  log_neg_eq_log := Real.log_neg_eq_log
  log_zero := Real.log_zero
  sin_sq_add_cos_sq := Real.sin_sq_add_cos_sq
  sin_add := Real.sin_add
  cos_add := Real.cos_add
  cos_pi_div_two := Real.cos_pi_div_two
  sin_pos_of_pos_of_lt_pi := Real.sin_pos_of_pos_of_lt_pi
  pi_gt_three := Real.pi_gt_three
  pi_lt_four := Real.pi_lt_four

example : ℂ ≃ ℝ × ℝ := Complex.equivRealProd

-- The prelude defines these where Mathlib proves them.
example {x : ℝ} (h : 0 < x) (y : ℝ) : x ^ y = Real.exp (Real.log x * y) := Real.rpow_def_of_pos h y
example {x : ℝ} (h : x < 0) (y : ℝ) : x ^ y = Real.exp (Real.log x * y) * Real.cos (y * Real.pi) :=
  Real.rpow_def_of_neg h y
example (x : ℝ) : Real.tan x = Real.sin x / Real.cos x := Real.tan_eq_sin_div_cos x
example (x : ℝ) : ⌈x⌉ = -⌊-x⌋ := by rw [Int.floor_neg, neg_neg]

end Restatement
