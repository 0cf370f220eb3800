// One wave loads 16 dwords from address 4096, with the five groups that LLVM has after release 22.
"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "load"}> ({
    %0 = "arith.constant"() <{value = dense<[1, 0, 4096, -2147483648]> : vector<4xi32>}> : () -> vector<4xi32>
    %1 = "arith.constant"() <{value = dense<[131072, 1048576, 0, 1048576, 0, 0, 0, 0]> : vector<8xi32>}> : () -> vector<8xi32>
    %2 = "arith.constant"() <{value = dense<0> : vector<4xi32>}> : () -> vector<4xi32>
    %3 = "arith.constant"() <{value = dense<0> : vector<8xi32>}> : () -> vector<8xi32>
    "rocdl.tensor.load.to.lds"(%0, %1, %2, %2, %3) <{cachePolicy = 0 : i32}> : (vector<4xi32>, vector<8xi32>, vector<4xi32>, vector<4xi32>, vector<8xi32>) -> ()
    "func.return"() : () -> ()
  }) {difftest.lds_bytes = 64} : () -> ()
}) : () -> ()
