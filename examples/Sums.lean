/-- The sum of the first `n` odd numbers. -/
def odds : Nat → Nat
  | 0 => 0
  | n + 1 => odds n + (2 * n + 1)

theorem odds_eq (n : Nat) : odds n = n ^ 2 := by
  sorry

theorem two_mul_le (a b : Int) : 2 * a * b ≤ a ^ 2 + b ^ 2 := by
  sorry
