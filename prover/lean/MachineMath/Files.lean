import MachineMath.Tactics
/-! Elaborates a file, one command at a time, and reports on its holes, tactics and axioms. -/
open Lean Meta Elab
namespace Prover

/-- One command, with the environments on either side of it. -/
structure Command where
  stx : Syntax
  before : Environment
  after : Environment
  infos : Array (ContextInfo × Info)
  /-- Whether Lean warned that it uses `sorry`. -/
  warned : Bool

def span (map : FileMap) (stx : Syntax) : Json :=
  toJson <| [stx.getPos?, stx.getTailPos?].map fun position =>
    let position := map.toPosition (position.getD 0)
    [position.line, position.column]

def isWritten (stx : Syntax) : Bool := stx.getHeadInfo matches .original ..

def exampleName := `_example

/-- An example leaves no constant to audit, so it is elaborated as a definition. -/
def nameExample (stx : Syntax) : Syntax :=
  if !stx[1].isOfKind ``Parser.Command.example then stx else
  let name := mkNode ``Parser.Command.declId #[mkIdentFrom stx[1][0] exampleName, mkNullNode]
  stx.setArg 1 (mkNode ``Parser.Command.definition #[stx[1][0], name, stx[1][1], stx[1][2], mkNullNode])

/-- Where a theorem's proof is written, from its `:=`. -/
def proofOf (stx : Syntax) : Option Syntax :=
  stx.find? fun node => [``Parser.Command.declValSimple, ``Parser.Command.declValEqns,
    ``Parser.Command.whereStructInst].contains node.getKind

/-- `quick` takes the proofs of theorems with no `sorry` on trust. It serves to rebuild states. -/
def elaborate (input : Parser.InputContext) (env : Environment) (options : Options)
    (start : Parser.ModuleParserState) (quick : Bool) (visit : Command → IO Unit) : IO MessageLog := do
  let ref ← IO.mkRef (Command.mkState env {} options)
  let mut (position, log) := (start, MessageLog.empty)
  repeat
    let state ← ref.get
    let scope := state.scopes.head!
    let parser := { env := state.env, options := scope.opts, currNamespace := scope.currNamespace, openDecls := scope.openDecls }
    let (stx, next, errors) := Parser.parseCommand input parser position log
    let context : Command.Context :=
      { cmdPos := position.pos, fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := none }
    let trusted := quick && stx[1].isOfKind ``Parser.Command.theorem && (stx.find? isRefused).isNone
    let run := Command.elabCommandTopLevel (nameExample stx)
    let run := if trusted then Command.withScope (fun s => { s with opts := s.opts.setBool `debug.byAsSorry true }) run else run
    discard (run context ref).toBaseIO
    let after ← ref.get
    let trees := after.infoState.substituteLazy.get.trees
    let infos := trees.foldl (init := #[]) fun found tree => tree.foldInfo (fun c i all => all.push (c, i)) found
    (position, log) := (next, errors ++ after.messages)
    visit { stx, before := state.env, after := after.env, infos,
            warned := after.messages.toList.any (·.data.hasTag (· == `hasSorry)) }
    let env := if stx[1].isOfKind ``Parser.Command.example then state.env else after.env
    ref.set { after with env, messages := {}, infoState := { enabled := true } }
    if Parser.isTerminalCommand stx then break
  return log

def stateAt (info : ContextInfo) (before : Environment) (mctx : MetavarContext) : State :=
  -- The theorem itself must be out of reach.
  let env := if info.parentDecl?.any info.env.contains then before else info.env
  let options := info.options
  { context := { fileName := "<tactic>", fileMap := default, options, currNamespace := info.currNamespace,
                 openDecls := info.openDecls, maxRecDepth := maxRecDepth.get options,
                 maxHeartbeats := Core.getMaxHeartbeats options }
    core := { env := env.setExporting false, ngen := { namePrefix := `_prover },
              auxDeclNGen := { namePrefix := info.parentDecl?.getD exampleName ++ `_prover },
              nextMacroScope := 1000000, infoState := { enabled := false } }
    «meta» := { mctx }, declaration := info.parentDecl?, goals := [] }

/-- A copy of the goal at a `sorry`, without the recursive calls that would assume it. -/
def holeGoal (info : Info) : MetaM (Option MVarId) := do
  let (locals, type) ← match info with
    | .ofTacticInfo { goalsBefore := goal :: _, .. } => pure ((← goal.getDecl).lctx, ← goal.getType)
    | .ofTermInfo { lctx, expr, .. } => pure (lctx, ← withLCtx lctx #[] (inferType expr))
    | _ => return none
  let decls := locals.decls.toList.filterMap id
  withLCtx locals #[] <| withLocalInstances decls do
    let goal := (← mkFreshExprSyntheticOpaqueMVar (← instantiateMVars type)).mvarId!
    goal.tryClearMany (decls.filter (·.isAuxDecl) |>.map (·.fvarId)).toArray

def holes (command : Command) (map : FileMap) : IO (Array (State × Json)) := do
  let mut found := #[]
  for (context, info) in command.infos do
    let kind := info.stx.getKind
    let (mctx, tactic) ← match info with
      | .ofTacticInfo node =>
        if [``Parser.Tactic.tacticSorry, ``Parser.Tactic.tacticAdmit].contains kind then pure (node.mctxBefore, true) else continue
      | .ofTermInfo _ => if kind == ``Parser.Term.sorry then pure (context.mctx, false) else continue
      | _ => continue
    unless isWritten info.stx do continue
    let (hole, state) ← (stateAt context command.before mctx).run none do
      let some goal ← holeGoal info | return none
      return some (← goal.withContext do isProp (← goal.getType), (← groups [goal])[0]!)
    let some (proposition, goals, shown) := hole | continue
    let name := context.parentDecl?.map fun name => (privateToUserName? name).getD name
    found := found.push ({ state with goals }, json% {span: $(span map info.stx), tactic: $(tactic),
      proposition: $(proposition), declaration: $(name), command: $(span map command.stx), goal: $(shown)})
  return found

def declarations (command : Command) (map : FileMap) : Array Json :=
  command.infos.filterMap fun (_, info) => do
    let .ofTermInfo { expr := .const name _, isBinder := true, .. } := info | none
    let visible := (privateToUserName? name).getD name
    guard (!visible.isInternalDetail && !command.before.contains name)
    json% {name: $(visible), span: $(span map command.stx), proof: $((proofOf command.stx).map (span map))}

/-- Each innermost tactic of a sequence, with its goals and the constants that it names. -/
def tactics (command : Command) (map : FileMap) : IO (Array Json) := do
  let mut steps : Array Syntax := #[]
  for node in command.stx.topDown do
    if node.isOfKind ``Parser.Tactic.tacticSeq1Indented then
      steps := steps ++ node[0].getSepArgs.filter fun step => (step.find? (·.isOfKind ``Parser.Tactic.tacticSeq)).isNone
  let named := command.infos.filterMap fun (_, info) => do
    let .ofTermInfo { expr, stx, isBinder := false, .. } := info | none
    guard (stx.isIdent && isWritten stx)
    let name ← expr.getAppFn.constName?
    return (stx, (privateToUserName? name).getD name)
  let mut found := #[]
  for step in steps do
    let some range := step.getRange? | continue
    let some (context, .ofTacticInfo node) := command.infos.find? fun (_, info) =>
      info matches .ofTacticInfo _ && info.stx.getKind == step.getKind && info.stx.getRange? == some range | continue
    let text (mctx : MetavarContext) (goals : List MVarId) := { context with mctx }.runMetaM {} do
      let texts ← goals.mapM (goalText ·)
      return if goals.isEmpty then "no goals" else "\n\n".intercalate texts
    let used := named.filter fun (stx, _) => stx.getRange?.any range.includes
    found := found.push (json% {span: $(span map step), before: $(← text node.mctxBefore node.goalsBefore),
      after: $(← text node.mctxAfter node.goalsAfter), premises: $(used.map fun (stx, name) => (name, span map stx))})
  return found

/-- The statements that a command adds, their axioms, and the gaps and axioms that they rest on. -/
def audit (command : Command) (map : FileMap) : IO Json := do
  let env := command.after.setExporting false
  let added := env.constants.foldStage2 (s := #[]) fun all name _ =>
    if (command.before.setExporting false).contains name then all else all.push name
  let work : CoreM Json := do
    let mut (axioms, gaps, seen, waiting) := (#[], #[], NameSet.empty, added.toList)
    for name in added do axioms := axioms ++ (← collectAxioms name)
    while true do
      let name :: rest := waiting | break
      waiting := rest
      if seen.contains name then continue
      seen := seen.insert name
      if (← collectAxioms name).all [``propext, ``Classical.choice, ``Quot.sound].contains then continue
      let info ← getConstInfo name
      let used := info.getUsedConstantsAsSet
      if info matches .axiomInfo _ || used.contains ``sorryAx then
        let home := (env.getModuleIdxFor? name).map (env.header.moduleNames[·.toNat]!)
        let kind := (if added.contains name then "own " else "") ++ if used.contains ``sorryAx then "sorry" else "axiom"
        gaps := gaps.push (Json.arr #[toJson ((privateToUserName? name).getD name), toJson home, kind])
      waiting := (used.erase ``sorryAx).toList ++ waiting
    let declared := command.infos.filterMap fun (_, info) => do
      let .ofTermInfo { expr := .const name _, isBinder := true, .. } := info | none
      guard (name.getString! != exampleName.toString)
      (env.find? name).map (toString ·.type.hash)
    return json% {span: $(span map command.stx), axioms: $(axioms), gaps: $(gaps), statements: $(declared)}
  return (← work.toIO { fileName := "<audit>", fileMap := default } { env }).1

/-- Each imported module that is not `known`, with its imports, and its named declarations with their lines. -/
def library (known : Array Name) (env : Environment) : Json := Id.run do
  let mut modules := #[]
  for name in env.header.moduleNames, data in env.header.moduleData do
    if known.contains name then continue
    let mut found := #[]
    if name.getRoot != `Lean then
      for constant in data.constNames do
        if constant.isInternalDetail then continue
        let some { range, .. } := declRangeExt.find? (level := .server) env constant | continue
        found := found.push (constant, range.pos.line, range.endPos.line)
    modules := modules.push (json% {name: $(name), imports: $(data.imports.map (·.module)), declarations: $(found)})
  return json% {modules: $(modules), imports: $(env.header.imports.map (·.module))}
