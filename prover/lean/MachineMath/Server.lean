import MachineMath.Files
/-!
One JSON request a line on standard input. Each reply is a line that starts with the marker given
as the argument, since a tactic may print. A second thread listens, so that a `cancel`, or the
end of the input, takes effect in the middle of a tactic.
-/
open Lean Meta Elab
namespace Prover

structure Server where
  marker : String
  imported : IO.Ref (Option Environment)
  states : IO.Ref (Array State)
  running : IO.Ref (Option (Nat × IO.CancelToken))
  /-- The messages of the last tactic, if that finished a proof. -/
  said : IO.Ref String

def Server.reply (server : Server) (value : Json) : IO Unit := do
  let out ← IO.getStdout
  out.putStr s!"\n{server.marker}{value.compress}\n"
  out.flush

def Server.keep (server : Server) (state : State) : IO Nat :=
  server.states.modifyGet fun states => (states.size, states.push state)

def field (α) [FromJson α] (request : Json) (key : String) : IO α :=
  IO.ofExcept (request.getObjValAs? α key)

def errors (log : MessageLog) : IO Json :=
  toJson <$> (log.toList.filter (·.severity matches .error)).mapM fun message => message.toString

/-- A process imports once, so every file that it opens must have the same header. -/
def Server.open (server : Server) (request : Json) : IO Json := do
  let input := Parser.mkInputContext (← field String request "text") (← field String request "path")
  let (header, start, log) ← Parser.parseHeader input
  let module := (← field String request "module").toName
  let (env, log) ← match ← server.imported.get with
    | some env => pure (env, log)
    | none => processHeader header (Options.empty.setBool `Elab.inServer true) log input (leakEnv := true) (mainModule := module)
  if log.hasErrors then return json% {errors: $(← errors log)}
  server.imported.set env
  server.states.set #[]
  let given := (← field (Array (String × String)) request "options").foldl (init := Options.empty)
    fun options (name, value) => options.set name.toName value
  let options := (← Language.Lean.reparseOptions given).setBool `Elab.async false
  let (trace, audited) := (← field Bool request "trace", ← field (Array Nat) request "audit")
  let report ← IO.mkRef (#[] : Array Json)
  let log ← elaborate input (env.setMainModule module) options start (← field Bool request "quick") fun command => do
    let map := input.fileMap
    let found ← (← holes command map).mapM fun (state, hole) =>
      return hole.setObjValAs! "state" (← server.keep state)
    let line position := (map.toPosition (Option.getD position 0)).line
    let wanted := !found.isEmpty || audited.any fun n => line command.stx.getPos? ≤ n && n ≤ line command.stx.getTailPos?
    let entry := json% {holes: $(found), declarations: $(declarations command map),
      hidden: $(if command.warned && found.isEmpty then span map command.stx else .null),
      tactics: $(← if trace then tactics command map else pure #[]),
      audit: $(← if wanted then audit command map else pure .null)}
    report.modify (·.push entry)
  return json% {errors: $(← errors log), commands: $(← report.get), roots: $((← server.states.get).size)}

def Server.state (server : Server) (request : Json) : IO State := do
  let some state := (← server.states.get)[← field Nat request "state"]? | throw (.userError "no such state")
  return state

/-- Replies once for each tactic, and stops after one that leaves no goal. -/
def Server.run (server : Server) (request : Json) : IO Unit := do
  let (state, explain) := (← server.state request, ← field Bool request "explain")
  let mut ticket ← field Nat request "ticket"
  for text in ← field (Array String) request "tactics" do
    let cancel ← IO.CancelToken.new
    server.running.set (ticket, cancel)
    server.said.set ""
    ticket := ticket + 1
    match ← (state.run cancel (step text state.goals explain)).toBaseIO with
    | .error e =>
      let message := if ← cancel.isSet then "out of time" else toString e
      server.reply (json% {error: $(message)})
    | .ok (.error message, _) => server.reply (json% {error: $(message)})
    | .ok (.ok groups, after) =>
      server.reply (json% {goals: $(← groups.mapM fun (goals, shown) =>
        return shown.setObjValAs! "state" (← server.keep { after with goals }))})
      if groups.isEmpty then
        server.said.set (String.join (← after.core.messages.toList.mapM (·.data.toString)))
        break

/-- Replies with the names that pass a test. -/
def Server.filter (server : Server) (request : Json) (test : Name → TermElabM Bool) : IO Unit := do
  let names ← field (Array String) request "names"
  server.reply (toJson (← (← server.state request).run none (names.filterM (test ·.toName))).1)

def Server.answer (server : Server) (request : Json) : IO Unit := do
  match ← field String request "op" with
  | "open" => server.reply (← server.open request)
  | "run" => server.run request
  | "describe" =>
    let state ← server.state request
    server.reply (← state.run none (describe state.goals.head! (← field Nat request "depth"))).1
  | "parses" =>
    let env := (← server.state request).core.env
    server.reply (toJson ((← field (Array String) request "tactics").filter (parse env · |>.toBool)))
  | "library" =>
    let known ← field (Array Name) request "known"
    server.reply (((← server.imported.get).map (library known)).getD .null)
  | "imports" =>
    let modules := ((← server.imported.get).map (·.header.moduleNames)).getD #[]
    server.reply (toJson (← modules.mapM findOLean))
  | "knows" => server.filter request fun name => return !(← resolveGlobalName name).all (!·.2.isEmpty)
  | "patterns" => server.filter request suitsGrind
  | "said" => server.reply (← server.said.get)
  | "release" =>
    let kept ← field Nat request "keep"
    server.states.modify (·.extract 0 kept)
    server.reply .null
  | op => throw (.userError s!"unknown request {op}")

unsafe def serve (marker : String) : IO Unit := do
  enableInitializersExecution
  initSearchPath (← getBuildDir)
  let server : Server :=
    { marker, imported := ← IO.mkRef none, states := ← IO.mkRef #[], running := ← IO.mkRef none, said := ← IO.mkRef "" }
  let requests ← Std.Channel.Sync.new (α := Json)
  discard <| IO.asTask (prio := .dedicated) do
    repeat
      let .ok request := Json.parse (← (← IO.getStdin).getLine) | IO.Process.forceExit 0
      let .ok ticket := request.getObjValAs? Nat "cancel" | requests.send request; continue
      if let some (running, token) ← server.running.get then
        if running == ticket then token.set
  repeat
    try server.answer (← requests.recv) catch e => server.reply (json% {fault: $(toString e)})
