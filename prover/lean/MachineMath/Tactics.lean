import MachineMath.Goals
/-! Runs one tactic on a saved proof state. -/
open Lean Meta Elab
namespace Prover

structure State where
  context : Core.Context
  core : Core.State
  «meta» : Meta.State
  declaration : Option Name
  goals : List MVarId

def State.run (state : State) (cancel : Option IO.CancelToken) (action : TermElabM α) :
    IO (α × State) := do
  let context := { state.context with initHeartbeats := ← IO.getNumHeartbeats, cancelTk? := cancel }
  let action := action.run' { declName? := state.declaration, errToSorry := false }
  match ← ((action.run {} state.meta).run context state.core).toBaseIO with
  | .ok ((value, after), core) => return (value, { state with core, «meta» := after })
  | .error e => throw (.userError (← e.toMessageData.toString))

/-- Words with which a tactic could run a program, leave a gap or add an axiom. -/
def refusedWords := ["sorry", "admit", "stop", "run_tac", "run_conv", "by_elab", "include_str",
  "unsafe", "eval%", "native_decide", "bv_decide", "bv_check"]

def isRefused : Syntax → Bool
  | .atom _ word => refusedWords.contains word
  | .ident _ _ name _ => [`native, `debug].contains name.getRoot
  | _ => false

def parse (env : Environment) (text : String) : Except String Syntax := do
  let input := Parser.mkInputContext text "<tactic>"
  let parser := Parser.andthenFn Parser.whitespace Parser.Tactic.tacticSeq.fn
  let result := parser.run input { env, options := {} } (Parser.getTokenTable env) (Parser.mkParserState text)
  if result.hasError then throw (result.toErrorMsg input)
  unless result.pos.byteIdx ≥ text.utf8ByteSize do throw "text follows the tactic"
  let tactic := result.stxStack.back
  if (tactic.find? isRefused).isSome then throw "this tactic is refused: it runs code or proves nothing"
  return tactic

def evaluate (goals : List MVarId) (tactic : Syntax) : TermElabM (List MVarId) := do
  let before ← getEnv
  Core.resetMessageLog
  let run := Tactic.withoutRecover (Tactic.setGoals goals *> Tactic.evalTactic tactic)
  let left ← Term.withSynthesize (Tactic.run goals.head! run)
  for message in (← Core.getMessageLog).toList do
    if message.severity matches .error then throwError message.data
  for goal in goals do
    let proof ← instantiateMVars (.mvar goal)
    if proof.hasSorry then throwError "the tactic left a sorry"
    if left.isEmpty && proof.hasExprMVar then throwError "the tactic left a metavariable"
    for name in proof.getUsedConstants do
      if !before.contains name && (← getConstInfo name) matches .axiomInfo _ then
        throwError "the tactic added an axiom"
  return left

/-- Gives hidden hypotheses names, so that tactics can mention them. Returns the new names. -/
def expose (goal : MVarId) : TermElabM (MVarId × Array Name) := do
  let names (goal : MVarId) := do
    return (← goal.getDecl).lctx.foldl (init := #[]) (·.push ·.userName)
  let before ← names goal
  unless before.any (·.hasMacroScopes) || before.toList.eraseDups.length < before.size do
    return (goal, #[])
  let .ok tactic := parse (← getEnv) "expose_names" | return (goal, #[])
  let [named] ← Tactic.run goal (Tactic.evalTactic tactic) | return (goal, #[])
  return (named, (← names named).filter (!before.contains ·))

/-- Sorts goals into groups that can be solved apart. Goals with metavariables stay together. -/
def groups (goals : List MVarId) : TermElabM (Array (List MVarId × Json)) := do
  let tied ← goals.anyM fun goal => return !(← goal.getMVarDependencies).isEmpty
  (if tied then #[goals] else goals.toArray.map ([·])).mapM fun group => do
    let (first, names) ← expose group.head!
    let group := first :: group.tail
    let text := "\n\n".intercalate (← group.mapM (goalText ·))
    return (group, json% {text: $(text), hash: $(toString (hash (← group.mapM (goalHash ·)))), exposed: $(names)})

/-- The groups of goals that a tactic leaves, or why it failed. -/
def step (text : String) (goals : List MVarId) (explain : Bool) :
    TermElabM (Except String (Array (List MVarId × Json))) := do
  match parse (← getEnv) text with
  | .error message => return .error message
  | .ok tactic =>
    tryCatchRuntimeEx (return .ok (← groups (← evaluate goals tactic))) fun e =>
      if explain then return .error (← e.toMessageData.toString) else return .error "the tactic failed"

/-- Whether `grind` takes the name as a parameter: it must find a pattern for a theorem. -/
def suitsGrind (name : Name) : TermElabM Bool := do
  let goal ← mkFreshExprMVar (mkConst ``True)
  return (← withoutModifyingState (step s!"grind only [{name}]" [goal.mvarId!] false)).toBool
