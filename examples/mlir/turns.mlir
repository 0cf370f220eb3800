// Counts the turns of a loop. Peeled, it takes a turn even where %from is past %to.
func.func @turns(%from: index, %to: index) -> i32 {
  %none = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %step = arith.constant 4 : index
  %turns = scf.for %i = %from to %to step %step iter_args(%so_far = %none) -> i32 {
    %next = arith.addi %so_far, %one : i32
    scf.yield %next : i32
  }
  return %turns : i32
}
