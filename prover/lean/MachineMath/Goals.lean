import Lean
/-! Describes goals as JSON. -/
open Lean Meta
namespace Prover

/-- As text that Lean reads back. A bare numeral in an exponent would be read as a natural number. -/
def shown (e : Expr) : MetaM String := do
  let typed := e.find? fun t => t.isAppOfArity ``HPow.hPow 6 && !(t.getArg! 1).isConstOf ``Nat
  return (← withOptions (·.setBool `pp.numericTypes typed.isSome) (ppExpr e)).pretty 100000

def goalText (goal : MVarId) : MetaM String := withoutModifyingState do
  goal.setTag .anonymous
  return (← ppGoal goal).pretty 100000

/-- A goal's text may hide a difference, such as a numeral's type. This does not. -/
def goalHash (goal : MVarId) : MetaM UInt64 := goal.withContext do
  let locals := (← getLCtx).getFVars
  let types ← (locals.push (.mvar goal)).mapM fun e => do instantiateMVars (← inferType e)
  return hash (types.map (·.abstract locals))

def headOf (type : Expr) : String :=
  match type.cleanupAnnotations.getAppFn with
  | .const name _ => name.toString
  | .forallE .. => "→"
  | .sort level => if level.isZero then "Prop" else "Type"
  | _ => "?"

def explicitArguments (e : Expr) : MetaM (Array Expr) := do
  let args := e.getAppArgs
  let info ← getFunInfoNArgs e.getAppFn args.size
  let mut kept := #[]
  for i in [:args.size] do
    if (info.paramInfo[i]?.map (·.isExplicit)).getD true then kept := kept.push args[i]!
  return kept

/-- An expression as `[operator, type, text, arguments]`, cut off at `depth`. -/
partial def term (depth : Nat) (e : Expr) : MetaM Json := do
  let e := e.cleanupAnnotations.headBeta
  let node (op : String) (args : MetaM (Array Json)) : MetaM Json := do
    let args ← if depth = 0 then pure #[] else args
    return .arr #[op, headOf (← instantiateMVars (← inferType e)), ← shown e, .arr args]
  let under (name : Name) (type body : Expr) : MetaM (Array Json) := do
    withLocalDeclD ((← getLCtx).getUnusedName name.eraseMacroScopes) type fun x =>
      #[x, body.instantiate1 x].mapM (term (depth - 1))
  if let some n := e.nat? <|> e.rawNatLit? then
    return .arr #["number", headOf (← inferType e), toString n, .arr #[]]
  match e with
  | .forallE name type body _ =>
    if !body.hasLooseBVars && (← isProp type) then node "→" (#[type, body].mapM (term (depth - 1)))
    else node "∀" (under name type body)
  | .lam name type body _ => node "fun" (under name type body)
  | .fvar _ => node "variable" (pure #[])
  | _ =>
    let args := do (← explicitArguments e).mapM (term (depth - 1))
    match e.getAppFn with
    | .const name _ => node (if (← inferType e).isForall then "partial" else name.toString) args
    | .fvar f => node "apply" do return #[← term 0 (.fvar f)] ++ (← args)
    | _ => node "other" (pure #[])

/-- How many constructors a type has, and whether it is recursive. -/
def constructors (type : Expr) : MetaM (Nat × Bool) := do
  let .const name _ := (← whnfR type).getAppFn | return (0, false)
  let some (.inductInfo info) := (← getEnv).find? name | return (0, false)
  return (info.ctors.length, info.isRec)

/-- The functions in an expression that are worth unfolding. -/
def definitions (e : Expr) : MetaM (Array String) := do
  let mut found := #[]
  for name in e.getUsedConstants do
    let some (.defnInfo info) := (← getEnv).find? name | continue
    let visible := (privateToUserName? name).getD name
    if let some «class» ← isClass? info.type then
      -- The file's own instances are unfolded through their notation.
      if ((← getEnv).getModuleIdxFor? name).isNone && isStructure (← getEnv) «class» then
        let notations ← e.getUsedConstants.filterM fun n => return (← getProjectionFnInfo? n).any (·.fromClass)
        let fields := (getStructureFields (← getEnv) «class»).map («class» ++ ·)
        found := found ++ (notations ++ fields).map toString
      continue
    if visible.isInternalDetail || (← isProjectionFn name)
      || [``Not, ``Ne, ``ite, ``dite, ``GE.ge, ``GT.gt, ``Nat.cast, ``Int.cast].contains name then continue
    found := found.push visible.toString
  return found

def describe (goal : MVarId) (depth : Nat) : MetaM Json := goal.withContext do
  withOptions (·.setBool `pp.coercions.types true) do
  let mut locals := #[]
  for decl in ← getLCtx do
    if decl.isImplementationDetail || (← isClass? decl.type).isSome then continue
    let type ← instantiateMVars decl.type
    let (count, recursive) ← constructors type
    let proof ← isProp type
    locals := locals.push <| Json.arr #[decl.userName.toString, ← term (if proof then depth else 0) type,
      proof, toJson count, recursive, toJson (← if proof then definitions type else pure #[])]
  let target ← instantiateMVars (← goal.getType)
  return json% {locals: $(locals), target: $(← term depth target), definitions: $(← definitions target)}
