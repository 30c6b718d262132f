import MachineMath.Server

unsafe def main (arguments : List String) : IO Unit := Prover.serve arguments.head!
