/-!
Mathlib's vocabulary for sets, finite sums and number theory, on core Lean. Nothing is assumed here.
Each name means what it means in Mathlib.
-/
section
open Lean

notation "ℕ" => Nat
notation "ℤ" => Int
notation "ℚ" => Rat
namespace BigOperators end BigOperators
namespace Topology end Topology

def ExistsUnique (p : α → Prop) := ∃ x, p x ∧ ∀ y, p y → y = x
macro "∃!" xs:explicitBinders ", " b:term : term => return ⟨← expandExplicitBinders ``ExistsUnique xs b⟩

def abs [Max α] [Neg α] (a : α) : α := max a (-a)
macro:max atomic("|" noWs) a:term noWs "|" : term => `(abs $a)

def Even [Add α] (a : α) := ∃ r, a = r + r
def Odd [Add α] [Mul α] [OfNat α 1] [OfNat α 2] (a : α) := ∃ k, a = 2 * k + 1
theorem Nat.even_iff {n : ℕ} : Even n ↔ n % 2 = 0 := ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
theorem Nat.odd_iff {n : ℕ} : Odd n ↔ n % 2 = 1 := ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
theorem Int.even_iff {n : ℤ} : Even n ↔ n % 2 = 0 := ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
theorem Int.odd_iff {n : ℤ} : Odd n ↔ n % 2 = 1 := ⟨fun ⟨_, _⟩ => by omega, fun _ => ⟨n / 2, by omega⟩⟩
instance (n : ℕ) : Decidable (Even n) := decidable_of_iff _ Nat.even_iff.symm
instance (n : ℕ) : Decidable (Odd n) := decidable_of_iff _ Nat.odd_iff.symm
instance (n : ℤ) : Decidable (Even n) := decidable_of_iff _ Int.even_iff.symm
instance (n : ℤ) : Decidable (Odd n) := decidable_of_iff _ Int.odd_iff.symm

/-! ## Sets -/

def Set (α : Type u) := α → Prop
def setOf (p : α → Prop) : Set α := p
macro "{" x:ident " | " p:term "}" : term => `(setOf fun $x => $p)
macro "{" x:ident " : " t:term " | " p:term "}" : term => `(setOf fun ($x : $t) => $p)

namespace Set
instance : Membership α (Set α) := ⟨fun s a => s a⟩
instance : EmptyCollection (Set α) := ⟨{_a | False}⟩
instance : Singleton α (Set α) := ⟨fun a => {b | b = a}⟩
instance : Insert α (Set α) := ⟨fun a s => {b | b = a ∨ b ∈ s}⟩
instance : SDiff (Set α) := ⟨fun s t => {a | a ∈ s ∧ a ∉ t}⟩
instance : Union (Set α) := ⟨fun s t => {a | a ∈ s ∨ a ∈ t}⟩
instance : Inter (Set α) := ⟨fun s t => {a | a ∈ s ∧ a ∈ t}⟩
instance : HasSubset (Set α) := ⟨fun s t => ∀ ⦃a⦄, a ∈ s → a ∈ t⟩
instance : CoeSort (Set α) (Type _) := ⟨fun s => {a // a ∈ s}⟩
def univ : Set α := {_a | True}
def image (f : α → β) (s : Set α) : Set β := {b | ∃ a, a ∈ s ∧ f a = b}
def preimage (f : α → β) (s : Set β) : Set α := {a | f a ∈ s}
def Icc [LE α] (a b : α) : Set α := {x | a ≤ x ∧ x ≤ b}
def Ioo [LT α] (a b : α) : Set α := {x | a < x ∧ x < b}
infixl:80 " '' " => image
infixl:80 " ⁻¹' " => preimage
@[ext] theorem ext {s t : Set α} (h : ∀ a, a ∈ s ↔ a ∈ t) : s = t := funext fun a => propext (h a)
@[simp, grind =] theorem mem_setOf_eq {p : α → Prop} : (a ∈ setOf p) = p a := rfl
@[simp, grind =] theorem mem_singleton_iff {a b : α} : a ∈ ({b} : Set α) ↔ a = b := .rfl
@[simp, grind =] theorem mem_insert_iff {s : Set α} : a ∈ insert b s ↔ a = b ∨ a ∈ s := .rfl
@[simp, grind =] theorem mem_diff {s t : Set α} : a ∈ s \ t ↔ a ∈ s ∧ a ∉ t := .rfl
@[simp, grind =] theorem mem_union {s t : Set α} : a ∈ s ∪ t ↔ a ∈ s ∨ a ∈ t := .rfl
@[simp, grind =] theorem mem_inter_iff {s t : Set α} : a ∈ s ∩ t ↔ a ∈ s ∧ a ∈ t := .rfl
@[simp, grind =] theorem mem_preimage {f : α → β} : a ∈ f ⁻¹' s ↔ f a ∈ s := .rfl
@[simp] theorem mem_image {f : α → β} : b ∈ f '' s ↔ ∃ a, a ∈ s ∧ f a = b := .rfl
@[simp, grind =] theorem mem_Icc [LE α] {a b x : α} : x ∈ Icc a b ↔ a ≤ x ∧ x ≤ b := .rfl
@[simp, grind =] theorem mem_Ioo [LT α] {a b x : α} : x ∈ Ioo a b ↔ a < x ∧ x < b := .rfl
end Set

def lowerBounds [LE α] (s : Set α) : Set α := {x | ∀ ⦃a⦄, a ∈ s → x ≤ a}
def upperBounds [LE α] (s : Set α) : Set α := {x | ∀ ⦃a⦄, a ∈ s → a ≤ x}
def IsLeast [LE α] (s : Set α) (a : α) := a ∈ s ∧ a ∈ lowerBounds s
def IsGreatest [LE α] (s : Set α) (a : α) := a ∈ s ∧ a ∈ upperBounds s

structure Equiv (α β : Sort _) where
  toFun : α → β
  invFun : β → α
  left_inv : Function.LeftInverse invFun toFun
  right_inv : Function.RightInverse invFun toFun
infixl:25 " ≃ " => Equiv
instance : CoeFun (α ≃ β) (fun _ => α → β) := ⟨Equiv.toFun⟩
@[reducible] def Equiv.symm (e : α ≃ β) : β ≃ α := ⟨e.invFun, e.toFun, e.right_inv, e.left_inv⟩

/-! ## Finite sets, sums and products -/

def Finset (α : Type u) := Quot fun a b : {l : List α // l.Nodup} => a.1.Perm b.1

namespace Finset
def of (l : List α) (h : l.Nodup) : Finset α := Quot.mk _ ⟨l, h⟩
def lift (s : Finset α) (f : (l : List α) → l.Nodup → β)
    (h : ∀ {a b ha hb}, a.Perm b → f a ha = f b hb) : β := Quot.lift (fun l => f l.1 l.2) (fun _ _ => h) s
@[elab_as_elim] theorem byList {p : Finset α → Prop} (s) (h : ∀ l hl, p (of l hl)) : p s :=
  Quot.ind (fun l => h l.1 l.2) s
theorem of_eq {a b : List α} {ha hb} (h : a.Perm b) : of a ha = of b hb := Quot.sound h

instance : Membership α (Finset α) := ⟨fun s a => s.lift (fun l _ => a ∈ l) (propext ·.mem_iff)⟩
theorem mem_of {l : List α} {h} : a ∈ of l h ↔ a ∈ l := .rfl
@[ext] theorem ext {s t : Finset α} : (∀ a, a ∈ s ↔ a ∈ t) → s = t :=
  byList s fun _ ha => byList t fun _ hb h => of_eq ((List.perm_ext_iff_of_nodup ha hb).mpr h)
def all (s : Finset α) (p : α → Bool) : Bool := s.lift (fun l _ => l.all p) (·.all_eq)
instance [DecidableEq α] (a : α) (s : Finset α) : Decidable (a ∈ s) :=
  decidable_of_iff (!s.all (· ≠ a)) (byList s fun l _ => by show (!l.all _) = true ↔ a ∈ l; simp)
instance (s : Finset α) (p : α → Prop) [DecidablePred p] : Decidable (∀ a ∈ s, p a) :=
  decidable_of_iff (s.all (p ·)) (byList s fun l _ => by show l.all _ = true ↔ ∀ a ∈ l, p a; simp)
instance [DecidableEq α] : DecidableEq (Finset α) := fun s t =>
  decidable_of_iff ((∀ a ∈ s, a ∈ t) ∧ ∀ a ∈ t, a ∈ s) ⟨fun h => ext fun a => ⟨h.1 a, h.2 a⟩, by simp +contextual⟩

def card (s : Finset α) : ℕ := s.lift (fun l _ => l.length) (·.length_eq)
def filter (p : α → Prop) [DecidablePred p] (s : Finset α) : Finset α :=
  s.lift (fun l h => of (l.filter (p ·)) (h.filter _)) fun h => of_eq (h.filter _)
def range (n : ℕ) : Finset ℕ := of (List.range n) List.nodup_range
instance : EmptyCollection (Finset α) := ⟨of [] .nil⟩
instance : Singleton α (Finset α) := ⟨fun a => of [a] (by simp)⟩
instance [DecidableEq α] : Insert α (Finset α) := ⟨fun a s =>
  s.lift (fun l h => of (l.insert a) (by grind [List.insert])) fun h => of_eq (h.insert a)⟩
def erase [DecidableEq α] (s : Finset α) (a : α) := s.filter (· ≠ a)
instance [DecidableEq α] : SDiff (Finset α) := ⟨fun s t => s.filter (· ∉ t)⟩
instance [DecidableEq α] : Inter (Finset α) := ⟨fun s t => s.filter (· ∈ t)⟩

class Intervals (α : Type) [LE α] where
  Icc : α → α → Finset α
  mem {a b x : α} : x ∈ Icc a b ↔ a ≤ x ∧ x ≤ b
instance : Intervals ℕ where
  Icc a b := of (List.range' a (b + 1 - a)) List.nodup_range'
  mem := by simp only [mem_of, List.mem_range'_1]; omega
instance : Intervals ℤ where
  Icc a b := of ((List.range (b + 1 - a).toNat).map fun k : ℕ => a + k)
    (List.pairwise_map.mpr (List.nodup_range.imp (by omega)))
  mem {a b x} := by
    refine mem_of.trans ?_
    simp only [List.mem_map, List.mem_range]
    exact ⟨by omega, fun _ => ⟨(x - a).toNat, by omega⟩⟩
def Icc [LE α] [Intervals α] (a b : α) : Finset α := Intervals.Icc a b
def Ico [LE α] [Intervals α] [DecidableEq α] (a b : α) := (Icc a b).erase b
def Ioc [LE α] [Intervals α] [DecidableEq α] (a b : α) := (Icc a b).erase a
def Ioo [LE α] [Intervals α] [DecidableEq α] (a b : α) := (Ico a b).erase a

@[simp, grind =] theorem mem_range : m ∈ range n ↔ m < n := List.mem_range
@[simp, grind =] theorem mem_Icc [LE α] [Intervals α] {a b x : α} : x ∈ Icc a b ↔ a ≤ x ∧ x ≤ b := Intervals.mem
@[simp, grind =] theorem mem_filter {p : α → Prop} [DecidablePred p] {s : Finset α} : a ∈ s.filter p ↔ a ∈ s ∧ p a :=
  byList s fun l _ => by show a ∈ l.filter _ ↔ a ∈ l ∧ _; simp
@[simp, grind =] theorem mem_singleton {a b : α} : a ∈ ({b} : Finset α) ↔ a = b := List.mem_singleton
@[simp, grind =] theorem mem_insert [DecidableEq α] {s : Finset α} : a ∈ insert b s ↔ a = b ∨ a ∈ s :=
  byList s fun _ _ => List.mem_insert_iff
@[simp] theorem card_range : (range n).card = n := List.length_range

def sum [Grind.CommSemiring β] (s : Finset α) (f : α → β) : β :=
  s.lift (fun l _ => l.foldr (f · + ·) (Grind.Semiring.ofNat 0).ofNat) fun h => h.foldr_eq' (by grind) _
def prod [Grind.CommSemiring β] (s : Finset α) (f : α → β) : β :=
  s.lift (fun l _ => l.foldr (f · * ·) (Grind.Semiring.ofNat 1).ofNat) fun h => h.foldr_eq' (by grind) _
end Finset

syntax summand := (ident <|> "_") (" : " term)? " ∈ " term ", " term:67
def bigOperator (operator : Name) (stx : Syntax) : MacroM Term := do
  let x : Term ← if stx[0].isIdent then pure ⟨stx[0]⟩ else `(_)
  let type : Term ← if stx[1].isNone then `(_) else pure ⟨stx[1][1]⟩
  `($(mkIdent operator) $(⟨stx[3]⟩) fun ($x : $type) => $(⟨stx[5]⟩))
macro "∑ " s:summand : term => bigOperator ``Finset.sum s
macro "∏ " s:summand : term => bigOperator ``Finset.prod s

namespace Finset
attribute [local instance] Grind.Semiring.ofNat
variable {β : Type} [Grind.CommSemiring β]
theorem range_succ : range (n + 1) = of (n :: List.range n) (by simp [List.nodup_range]) :=
  ext fun _ => by simp [mem_of]; omega
theorem Icc_succ (h : a ≤ b + 1) :
    Icc a (b + 1) = of ((b + 1) :: List.range' a (b + 1 - a)) (by simp [List.nodup_range']; omega) :=
  ext fun _ => by simp [mem_of]; omega
theorem Icc_self (a : ℕ) : Icc a a = {a} := ext fun _ => by simp; omega
@[simp] theorem sum_range_zero (f : ℕ → β) : ∑ k ∈ range 0, f k = 0 := rfl
@[simp] theorem prod_range_zero (f : ℕ → β) : ∏ k ∈ range 0, f k = 1 := rfl
@[simp] theorem sum_singleton (f : α → β) (a : α) : ∑ k ∈ {a}, f k = f a := Grind.Semiring.add_zero _
@[simp] theorem prod_singleton (f : α → β) (a : α) : ∏ k ∈ {a}, f k = f a := Grind.Semiring.mul_one _
@[simp] theorem sum_empty (f : α → β) : ∑ k ∈ ∅, f k = 0 := rfl
@[simp] theorem prod_empty (f : α → β) : ∏ k ∈ ∅, f k = 1 := rfl
@[simp] theorem Icc_eq_empty_of_lt {a b : ℕ} (h : b < a) : Icc a b = ∅ :=
  ext fun _ => by simp only [mem_Icc]; exact ⟨by omega, nofun⟩
attribute [simp] Icc_self
theorem sum_range_succ (f : ℕ → β) (n) : ∑ k ∈ range (n + 1), f k = ∑ k ∈ range n, f k + f n := by
  rw [range_succ]; exact Grind.Semiring.add_comm ..
theorem prod_range_succ (f : ℕ → β) (n) : ∏ k ∈ range (n + 1), f k = (∏ k ∈ range n, f k) * f n := by
  rw [range_succ]; exact Grind.CommSemiring.mul_comm ..
theorem sum_Icc_succ_top {a b : ℕ} (h : a ≤ b + 1) (f : ℕ → β) :
    ∑ k ∈ Icc a (b + 1), f k = ∑ k ∈ Icc a b, f k + f (b + 1) := by
  rw [Icc_succ h]; exact Grind.Semiring.add_comm ..
theorem prod_Icc_succ_top {a b : ℕ} (h : a ≤ b + 1) (f : ℕ → β) :
    ∏ k ∈ Icc a (b + 1), f k = (∏ k ∈ Icc a b, f k) * f (b + 1) := by
  rw [Icc_succ h]; exact Grind.CommSemiring.mul_comm ..
theorem sum_insert [DecidableEq α] {s : Finset α} {f : α → β} : a ∉ s → ∑ k ∈ insert a s, f k = f a + ∑ k ∈ s, f k :=
  byList s fun l _ (h : a ∉ l) => by
    show List.foldr _ _ (l.insert a) = _
    rw [List.insert_of_not_mem h]; rfl
end Finset

class Fintype (α : Type u) where
  elems : Finset α
  complete : ∀ a, a ∈ elems
def Set.toFinset (s : Set α) [h : Fintype s] : Finset α :=
  h.elems.lift (fun l hl => .of (l.map (·.1)) (List.pairwise_map.mpr (hl.imp (mt Subtype.ext))))
    fun h => Finset.of_eq (h.map _)
@[simp] theorem Set.mem_toFinset {s : Set α} [h : Fintype s] : a ∈ s.toFinset ↔ a ∈ s := by
  obtain ⟨elems, complete⟩ := h
  induction elems using Finset.byList with
  | h l _ =>
    show a ∈ l.map _ ↔ _
    exact ⟨fun h => by obtain ⟨b, _, rfl⟩ := List.mem_map.mp h; exact b.2,
      fun h => List.mem_map.mpr ⟨⟨a, h⟩, complete _, rfl⟩⟩

/-! ## Number theory -/

namespace Nat
def factorial : ℕ → ℕ
  | 0 => 1
  | n + 1 => (n + 1) * factorial n
scoped notation:10000 n "!" => Nat.factorial n
@[simp] theorem factorial_zero : 0! = 1 := rfl
theorem factorial_succ (n : ℕ) : (n + 1)! = (n + 1) * n ! := rfl
theorem factorial_pos (n : ℕ) : 0 < n ! := by induction n <;> simp [factorial, *]
def choose : ℕ → ℕ → ℕ
  | _, 0 => 1
  | 0, _ + 1 => 0
  | n + 1, k + 1 => choose n k + choose n (k + 1)
theorem choose_succ_succ (n k : ℕ) : choose (n + 1) (k + 1) = choose n k + choose n (k + 1) := rfl
@[simp] theorem choose_zero_right (n : ℕ) : choose n 0 = 1 := by cases n <;> rfl

protected def Prime (p : ℕ) := 2 ≤ p ∧ ∀ m < p, m ∣ p → m = 1
instance : DecidablePred Nat.Prime := fun p =>
  decidable_of_iff (2 ≤ p ∧ (List.range p).all fun m => p % m != 0 || m == 1)
    (by simp [Nat.Prime, Nat.dvd_iff_mod_eq_zero, Decidable.imp_iff_not_or])
theorem Prime.two_le (h : Nat.Prime p) : 2 ≤ p := h.1
theorem Prime.eq_one_or_self_of_dvd (h : Nat.Prime p) (m : ℕ) (d : m ∣ p) : m = 1 ∨ m = p := by
  have := Nat.le_of_dvd (by have := h.1; omega) d
  have := h.2 m
  grind
theorem Prime.eq_two_or_odd (h : Nat.Prime p) : p = 2 ∨ p % 2 = 1 := by
  have := h.eq_one_or_self_of_dvd 2
  omega
def divisors (n : ℕ) : Finset ℕ := (Finset.Icc 1 n).filter (· ∣ n)
def properDivisors (n : ℕ) : Finset ℕ := (Finset.Ico 1 n).filter (· ∣ n)
def primeFactors (n : ℕ) : Finset ℕ := n.divisors.filter Nat.Prime
def ModEq (n a b : ℕ) := a % n = b % n
instance : Decidable (ModEq n a b) := inferInstanceAs (Decidable (a % n = b % n))
def digits (base n : ℕ) : List ℕ :=
  match base with
  | 0 => if n = 0 then [] else [n]
  | 1 => List.replicate n 1
  | _ => go n n
where go : ℕ → ℕ → List ℕ
  | fuel + 1, n => if n = 0 then [] else n % base :: go fuel (n / base)
  | 0, _ => []
def ofDigits (base : ℕ) (digits : List ℕ) : ℕ := digits.foldr (· + base * ·) 0
end Nat

def Int.ModEq (n a b : ℤ) := a % n = b % n
instance : Decidable (Int.ModEq n a b) := inferInstanceAs (Decidable (a % n = b % n))
notation:50 a " ≡ " b " [MOD " n "]" => Nat.ModEq n a b
notation:50 a " ≡ " b " [ZMOD " n "]" => Int.ModEq n a b

/-- For positive moduli only. -/
def ZMod (n : ℕ) [NeZero n] := Fin n
namespace ZMod
variable {n : ℕ} [NeZero n]
def val (a : ZMod n) : ℕ := Fin.val a
def of (a : ℤ) : ZMod n := Fin.ofNat n (a % n).toNat
instance : DecidableEq (ZMod n) := inferInstanceAs (DecidableEq (Fin n))
instance (p : ZMod n → Prop) [h : DecidablePred p] : Decidable (∀ a, p a) := @Nat.decidableForallFin n p h
instance : OfNat (ZMod n) k := ⟨of k⟩
instance : NatCast (ZMod n) := ⟨(of ·)⟩
instance : IntCast (ZMod n) := ⟨of⟩
instance : Add (ZMod n) := ⟨fun a b => of (a.val + b.val)⟩
instance : Sub (ZMod n) := ⟨fun a b => of (a.val - b.val)⟩
instance : Mul (ZMod n) := ⟨fun a b => of (a.val * b.val)⟩
instance : Neg (ZMod n) := ⟨fun a => of (-a.val)⟩
instance : NatPow (ZMod n) := ⟨fun a k => of (a.val ^ k : ℕ)⟩
/-- Euclid's first Bézout coefficient, which is also Mathlib's value where there is no inverse. -/
def bezout : ℕ → ℕ → ℤ → ℕ → ℤ → ℤ
  | fuel + 1, r, s, r', s' => if r = 0 then s' else bezout fuel (r' % r) (s' - (r' / r : ℕ) * s) r s
  | 0, _, _, _, s' => s'
instance : Inv (ZMod n) := ⟨fun a => of (bezout (a.val + 1) a.val 1 n 0)⟩
end ZMod
end
