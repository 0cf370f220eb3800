"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = (memref<4x40x64xf16>) -> ()}> ({
    ^bb0(%arg0: memref<4x40x64xf16>):
      %0 = "memref.subview"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 2, 0, 0>, static_sizes = array<i64: 1, 40, 64>, static_strides = array<i64: 1, 1, 1>}> : (memref<4x40x64xf16>) -> memref<40x64xf16, strided<[64, 1], offset: 5120>>
      %1 = "xegpu.create_nd_tdesc"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>}> : (memref<40x64xf16, strided<[64, 1], offset: 5120>>) -> !xegpu.tensor_desc<16x16xf16>
      "affine.for"() <{lowerBoundMap = affine_map<() -> (16)>, operandSegmentSizes = array<i32: 0, 0, 0>, step = 16 : index, upperBoundMap = affine_map<() -> (48)>}> ({
      ^bb0(%arg1: index):
        %2 = "xegpu.load_nd"(%1, %arg1) <{const_offsets = array<i64: 32, -9223372036854775808>, packed}> : (!xegpu.tensor_desc<16x16xf16>, index) -> vector<16xf16>
        "affine.yield"() : () -> ()
      }) : () -> ()
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "load", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (ptr<1>, i32)>, linkage = #llvm.linkage<external>, sym_name = "load", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
  ^bb0(%arg0: !llvm.ptr<1>, %arg1: i32):
    %0 = "llvm.mlir.constant"() <{value = 0 : i32}> : () -> i32
    %1 = "llvm.mlir.constant"() <{value = 2 : i32}> : () -> i32
    %2 = "llvm.mlir.constant"() <{value = 8 : i32}> : () -> i32
    %3 = "llvm.mlir.constant"() <{value = 16 : i32}> : () -> i32
    %4 = "llvm.mlir.constant"() <{value = 63 : i64}> : () -> i64
    %5 = "llvm.mlir.constant"() <{value = 128 : i32}> : () -> i32
    %6 = "llvm.mlir.constant"() <{value = 256 : i32}> : () -> i32
    %7 = "gpu.subgroup_id"() : () -> index
    %8 = "arith.index_cast"(%7) : (index) -> i32
    %9 = "llvm.ptrtoint"(%arg0) : (!llvm.ptr<1>) -> i64
    %10 = "llvm.and"(%9, %4) : (i64, i64) -> i64
    %11 = "llvm.sub"(%9, %10) <{overflowFlags = 0 : i32}> : (i64, i64) -> i64
    %12 = "llvm.inttoptr"(%11) : (i64) -> !llvm.ptr<1>
    %13 = "llvm.trunc"(%10) <{overflowFlags = 0 : i32}> : (i64) -> i32
    %14 = "llvm.udiv"(%13, %1) : (i32, i32) -> i32
    %15 = "llvm.add"(%5, %13) <{overflowFlags = 0 : i32}> : (i32, i32) -> i32
    %16 = "llvm.add"(%3, %14) <{overflowFlags = 0 : i32}> : (i32, i32) -> i32
    %17 = "llvm.mul"(%8, %3) <{overflowFlags = 0 : i32}> : (i32, i32) -> i32
    %18 = "llvm.add"(%17, %2) <{overflowFlags = 0 : i32}> : (i32, i32) -> i32
    %19 = "llvm.add"(%17, %2) <{overflowFlags = 0 : i32}> : (i32, i32) -> i32
    %20 = "llvm.add"(%18, %2) <{overflowFlags = 0 : i32}> : (i32, i32) -> i32
    %21 = "xevm.blockload2d"(%12, %15, %arg1, %6, %16, %19) <{elem_size_in_bits = 16 : i32, pack_register = false, tile_height = 8 : i32, tile_width = 16 : i32, transpose = false, v_blocks = 2 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<16xi16>
    "difftest.place"(%21, %17, %0) : (vector<16xi16>, i32, i32) -> ()
    %22 = "xevm.blockload2d"(%12, %15, %arg1, %6, %16, %20) <{elem_size_in_bits = 16 : i32, pack_register = false, tile_height = 8 : i32, tile_width = 16 : i32, transpose = false, v_blocks = 2 : i32}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<16xi16>
    "difftest.place"(%22, %18, %0) : (vector<16xi16>, i32, i32) -> ()
    "llvm.return"() : () -> ()
  }) {difftest.block_size = array<i32: 64, 1, 1>} : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (memref<?x256xi8>, memref<4096xi8>, index) -> (), sym_name = "copy"}> ({
  ^bb0(%arg0: memref<?x256xi8>, %arg1: memref<4096xi8>, %arg2: index):
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "arith.constant"() <{value = 1 : index}> : () -> index
    %2 = "arith.constant"() <{value = 2 : index}> : () -> index
    %3 = "arith.constant"() <{value = 2147483646 : index}> : () -> index
    %4 = "arith.constant"() <{value = 2147483647 : index}> : () -> index
    %5 = "arith.constant"() <{value = 2147483646 : i64}> : () -> i64
    %6 = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
    %7 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<32x128xi8, #gpu.address_space<workgroup>>
    %8 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<32x128xi8, #gpu.address_space<workgroup>>
    %9:6 = "memref.extract_strided_metadata"(%arg0) : (memref<?x256xi8>) -> (memref<i8>, index, index, index, index, index)
    %10 = "memref.reinterpret_cast"(%arg0, %9#1, %3) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: -9223372036854775808>, static_strides = array<i64: 1>}> : (memref<?x256xi8>, index, index) -> memref<?xi8, strided<[1], offset: ?>>
    %11 = "amdgpu.fat_raw_buffer_cast"(%10, %5) <{boundsCheck = true, operandSegmentSizes = array<i32: 1, 1, 0>, resetOffset}> : (memref<?xi8, strided<[1], offset: ?>>, i64) -> memref<?xi8, #amdgpu.address_space<fat_raw_buffer>>
    "scf.for"(%0, %2, %1) ({
    ^bb0(%arg3: index):
      %12 = "affine.apply"(%6, %arg3) <{map = affine_map<()[s0, s1] -> (s0 floordiv 8 + s1 * 16)>}> : (index, index) -> index
      %13 = "affine.apply"(%6) <{map = affine_map<()[s0] -> (s0 mod 8)>}> : (index) -> index
      %14 = "affine.apply"(%12) <{map = affine_map<()[s0] -> (s0 mod 8)>}> : (index) -> index
      %15 = "arith.xori"(%13, %14) : (index, index) -> index
      %16 = "affine.apply"(%12, %15) <{map = affine_map<()[s0, s1] -> (s0 * 256 + s1 * 16 + 128)>}> : (index, index) -> index
      %17 = "vector.broadcast"(%12) : (index) -> vector<1xindex>
      %18 = "vector.broadcast"(%arg2) : (index) -> vector<1xindex>
      %19 = "arith.cmpi"(%17, %18) <{predicate = 2 : i64}> : (vector<1xindex>, vector<1xindex>) -> vector<1xi1>
      %20 = "vector.extract"(%19) <{static_position = array<i64: 0>}> : (vector<1xi1>) -> i1
      %21 = "arith.select"(%20, %16, %4) : (i1, index, index) -> index
      %22 = "gpu.subgroup_broadcast"(%12) <{broadcast_type = #gpu<broadcast first_active_lane>}> : (index) -> index
      "amdgpu.gather_to_lds"(%11, %21, %7, %22, %0) <{operandSegmentSizes = array<i32: 1, 1, 1, 2>, transferType = vector<16xi8>}> : (memref<?xi8, #amdgpu.address_space<fat_raw_buffer>>, index, memref<32x128xi8, #gpu.address_space<workgroup>>, index, index) -> ()
      "amdgpu.gather_to_lds"(%arg1, %0, %8, %22, %0) <{operandSegmentSizes = array<i32: 1, 1, 1, 2>, transferType = vector<4xi8>}> : (memref<4096xi8>, index, memref<32x128xi8, #gpu.address_space<workgroup>>, index, index) -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "amdgpu.lds_barrier"() : () -> ()
    "func.return"() : () -> ()
  }) {difftest.swizzle = array<i64: 16, 8>} : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (memref<f16>) -> (), sym_name = "load"}> ({
  ^bb0(%arg0: memref<f16>):
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "arith.constant"() <{value = 32 : index}> : () -> index
    %2 = "arith.constant"() <{value = 56 : index}> : () -> index
    %3 = "arith.constant"() <{value = 2 : i32}> : () -> i32
    %4 = "arith.constant"() <{value = 16 : i32}> : () -> i32
    %5 = "gpu.block_id"() <{dimension = #gpu<dim x>}> : () -> index
    %6 = "gpu.block_id"() <{dimension = #gpu<dim y>}> : () -> index
    %7 = "gpu.thread_id"() <{dimension = #gpu<dim x>, upper_bound = 64 : index}> : () -> index
    %8 = "gpu.thread_id"() <{dimension = #gpu<dim y>, upper_bound = 2 : index}> : () -> index
    %9 = "memref.reinterpret_cast"(%arg0, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 56, 56>, static_strides = array<i64: 64, 1>}> : (memref<f16>, index) -> memref<56x56xf16, strided<[64, 1], offset: ?>>
    %10 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1152xi8, #gpu.address_space<workgroup>>
    %11 = "memref.view"(%10, %0) : (memref<1152xi8, #gpu.address_space<workgroup>>, index) -> memref<16x36xf16, #gpu.address_space<workgroup>>
    %12 = "affine.apply"(%7, %8) <{map = affine_map<()[s0, s1] -> ((s0 floordiv 32) * 4 + s1 * 8)>}> : (index, index) -> index
    %13 = "gpu.subgroup_broadcast"(%12) <{broadcast_type = #gpu<broadcast first_active_lane>}> : (index) -> index
    %14 = "affine.apply"(%5, %13) <{map = affine_map<()[s0, s1] -> (s0 * 16 + s1)>}> : (index, index) -> index
    %15 = "arith.muli"(%6, %1) <{overflowFlags = #arith.overflow<nsw>}> : (index, index) -> index
    %16 = "affine.max"(%14) <{map = affine_map<()[s0] -> (-s0 + 56, 0)>}> : (index) -> index
    %17 = "arith.subi"(%2, %15) <{overflowFlags = #arith.overflow<none>}> : (index, index) -> index
    %18 = "amdgpu.make_dma_base"(%9, %14, %15, %11, %13, %0) <{operandSegmentSizes = array<i32: 1, 2, 1, 2>}> : (memref<56x56xf16, strided<[64, 1], offset: ?>>, index, index, memref<16x36xf16, #gpu.address_space<workgroup>>, index, index) -> !amdgpu.tdm_base<f16>
    %19 = "amdgpu.make_dma_descriptor"(%18, %16, %17, %3, %4) <{global_static_sizes = array<i64: -9223372036854775808, -9223372036854775808>, global_static_strides = array<i64: 64, 1>, operandSegmentSizes = array<i32: 1, 2, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0>, shared_static_sizes = array<i64: 4, 32>}> : (!amdgpu.tdm_base<f16>, index, index, i32, i32) -> !amdgpu.tdm_descriptor
    "amdgpu.tensor_load_to_lds"(%19) : (!amdgpu.tdm_descriptor) -> ()
    "rocdl.s.wait.tensorcnt"() <{count = 0 : i16}> : () -> ()
    "amdgpu.lds_barrier"() : () -> ()
    "func.return"() : () -> ()
  }) {difftest.block_id = array<i64: 3, 1, 0>, gpu.known_block_size = array<i32: 64, 2, 1>} : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i8, i8) -> i8, sym_name = "integers"}> ({
  ^bb0(%arg0: i8, %arg1: i8):
    %0 = "arith.constant"() <{value = -3 : i8}> : () -> i8
    %1 = "arith.addi"(%arg0, %0) <{overflowFlags = #arith.overflow<nsw>}> : (i8, i8) -> i8
    %2 = "arith.ceildivsi"(%1, %arg1) : (i8, i8) -> i8
    %3 = "arith.extsi"(%2) : (i8) -> i16
    %4 = "arith.trunci"(%3) <{overflowFlags = #arith.overflow<none>}> : (i16) -> i8
    %5 = "arith.cmpi"(%4, %arg1) <{predicate = 6 : i64}> : (i8, i8) -> i1
    %6 = "arith.select"(%5, %4, %arg0) : (i1, i8, i8) -> i8
    %7:2 = "arith.mulsi_extended"(%6, %arg1) : (i8, i8) -> (i8, i8)
    "func.return"(%7#1) : (i8) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i16, i16) -> i32, sym_name = "c0"}> ({
  ^bb0(%arg0: i16, %arg1: i16):
    %0 = "arith.extsi"(%arg0) : (i16) -> i32
    %1 = "arith.extui"(%arg1) : (i16) -> i32
    %2 = "arith.maxsi"(%0, %1) : (i32, i32) -> i32
    %3 = "arith.shrsi"(%2, %2) : (i32, i32) -> i32
    "func.return"(%3) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i16) -> (i16, i2, i2), sym_name = "c0"}> ({
  ^bb0(%arg0: i16):
    %0 = "arith.constant"() <{value = 0 : i16}> : () -> i16
    %1 = "arith.shli"(%arg0, %0) <{overflowFlags = #arith.overflow<none>}> : (i16, i16) -> i16
    %2 = "arith.constant"() <{value = -32768 : i16}> : () -> i16
    %3 = "arith.andi"(%arg0, %1) : (i16, i16) -> i16
    %4 = "arith.andi"(%2, %3) : (i16, i16) -> i16
    %5 = "arith.constant"() <{value = 15 : i16}> : () -> i16
    %6 = "arith.shli"(%5, %4) <{overflowFlags = #arith.overflow<none>}> : (i16, i16) -> i16
    %7 = "arith.constant"() <{value = 6614 : i16}> : () -> i16
    %8 = "arith.ori"(%6, %7) : (i16, i16) -> i16
    %9 = "arith.constant"() <{value = -15514 : i16}> : () -> i16
    %10 = "arith.remsi"(%8, %9) : (i16, i16) -> i16
    %11 = "arith.ori"(%10, %6) : (i16, i16) -> i16
    %12:2 = "arith.mulsi_extended"(%11, %4) : (i16, i16) -> (i16, i16)
    %13 = "arith.constant"() <{value = -1 : i16}> : () -> i16
    %14 = "arith.ceildivsi"(%12#0, %13) : (i16, i16) -> i16
    %15 = "arith.constant"() <{value = -1 : i16}> : () -> i16
    %16 = "arith.remui"(%14, %15) : (i16, i16) -> i16
    %17 = "arith.constant"() <{value = -1 : i16}> : () -> i16
    %18 = "arith.remui"(%16, %17) : (i16, i16) -> i16
    %19 = "arith.constant"() <{value = 3 : i16}> : () -> i16
    %20 = "arith.addi"(%18, %19) <{overflowFlags = #arith.overflow<none>}> : (i16, i16) -> i16
    %21:2 = "arith.mulsi_extended"(%4, %20) : (i16, i16) -> (i16, i16)
    %22 = "arith.constant"() <{value = -8 : i16}> : () -> i16
    %23:2 = "arith.mulsi_extended"(%21#0, %22) : (i16, i16) -> (i16, i16)
    %24 = "arith.trunci"(%23#1) <{overflowFlags = #arith.overflow<none>}> : (i16) -> i2
    %25 = "arith.constant"() <{value = -1 : i2}> : () -> i2
    %26 = "arith.remui"(%24, %25) : (i2, i2) -> i2
    "func.return"(%1, %26, %26) : (i16, i2, i2) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i4, vector<2x1xi4>, vector<4x2xi4>) -> vector<4x2xi4>, sym_name = "f0"}> ({
  ^bb0(%arg0: i4, %arg1: vector<2x1xi4>, %arg2: vector<4x2xi4>):
    %0 = "vector.broadcast"(%arg0) : (i4) -> vector<1xi4>
    %1 = "vector.extract"(%0) <{static_position = array<i64: 0>}> : (vector<1xi4>) -> i4
    %2 = "vector.extract"(%0) <{static_position = array<i64: 0>}> : (vector<1xi4>) -> i4
    %3 = "vector.from_elements"(%1, %2) : (i4, i4) -> vector<2x1xi4>
    %4 = "vector.shuffle"(%arg1, %3) <{mask = array<i64: 2, 3>}> : (vector<2x1xi4>, vector<2x1xi4>) -> vector<2x1xi4>
    %5 = "vector.insert_strided_slice"(%4, %arg2) <{offsets = [0, 0], strides = [1, 1]}> : (vector<2x1xi4>, vector<4x2xi4>) -> vector<4x2xi4>
    "func.return"(%5) : (vector<4x2xi4>) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (vector<i1>) -> vector<2xi1>, sym_name = "f0"}> ({
  ^bb0(%arg0: vector<i1>):
    %0 = "vector.shape_cast"(%arg0) : (vector<i1>) -> vector<1x1xi1>
    %1 = "vector.extract"(%0) <{static_position = array<i64: 0, 0>}> : (vector<1x1xi1>) -> i1
    %2 = "vector.constant_mask"() <{mask_dim_sizes = array<i64: 1>}> : () -> vector<2xi1>
    %3 = "vector.insert"(%1, %2) <{static_position = array<i64: 0>}> : (i1, vector<2xi1>) -> vector<2xi1>
    "func.return"(%3) : (vector<2xi1>) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = () -> i8, sym_name = "c0"}> ({
    %0 = "index.constant"() <{value = 2 : index}> : () -> index
    %1 = "index.castu"(%0) : (index) -> i8
    "func.return"(%1) : (i8) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = () -> i32, sym_name = "c0"}> ({
    %0 = "arith.constant"() <{value = true}> : () -> i1
    %1 = "arith.constant"() <{value = -1 : i32}> : () -> i32
    %2 = "arith.constant"() <{value = 2147483647 : i32}> : () -> i32
    %3 = "arith.select"(%0, %1, %2) : (i1, i32, i32) -> i32
    %4 = "arith.constant"() <{value = 1 : i32}> : () -> i32
    %5 = "arith.cmpi"(%3, %4) <{predicate = 8 : i64}> : (i32, i32) -> i1
    %6 = "arith.select"(%5, %3, %3) : (i1, i32, i32) -> i32
    %7 = "arith.floordivsi"(%6, %6) : (i32, i32) -> i32
    "func.return"(%7) : (i32) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i64) -> index, sym_name = "c0"}> ({
  ^bb0(%arg0: i64):
    %0 = "arith.constant"() <{value = 4 : i64}> : () -> i64
    %1 = "arith.divui"(%arg0, %0) : (i64, i64) -> i64
    %2 = "arith.index_cast"(%1) : (i64) -> index
    "func.return"(%2) : (index) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = () -> i8, sym_name = "c0"}> ({
    %0 = "arith.constant"() <{value = -127 : i8}> : () -> i8
    %1 = "arith.constant"() <{value = -8 : i8}> : () -> i8
    %2 = "arith.xori"(%0, %1) : (i8, i8) -> i8
    %3 = "arith.constant"() <{value = 8 : i8}> : () -> i8
    %4 = "arith.ceildivui"(%2, %3) : (i8, i8) -> i8
    "func.return"(%4) : (i8) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (vector<1x2x3x2xf32>) -> vector<1x2x1x3xi64>, sym_name = "f0"}> ({
  ^bb0(%arg0: vector<1x2x3x2xf32>):
    %0 = "vector.bitcast"(%arg0) : (vector<1x2x3x2xf32>) -> vector<1x2x3x1xi64>
    %1 = "vector.transpose"(%0) <{permutation = array<i64: 0, 1, 3, 2>}> : (vector<1x2x3x1xi64>) -> vector<1x2x1x3xi64>
    "func.return"(%1) : (vector<1x2x1x3xi64>) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i4, i4) -> i4, sym_name = "c0"}> ({
  ^bb0(%arg0: i4, %arg1: i4):
    %0 = "arith.constant"() <{value = 5 : i20}> : () -> i20
    %1 = "arith.extui"(%arg0) : (i4) -> i20
    %2 = "arith.extui"(%arg1) : (i4) -> i20
    %3 = "arith.minui"(%1, %2) : (i20, i20) -> i20
    %4 = "arith.shrui"(%0, %3) : (i20, i20) -> i20
    %5 = "arith.trunci"(%4) <{overflowFlags = #arith.overflow<none>}> : (i20) -> i4
    "func.return"(%5) : (i4) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (index) -> i1, sym_name = "c0"}> ({
  ^bb0(%arg0: index):
    %0 = "arith.constant"() <{value = -536870912 : index}> : () -> index
    %1:2 = "arith.addui_extended"(%0, %arg0) : (index, index) -> (index, i1)
    %2:2 = "arith.mului_extended"(%1#1, %1#1) : (i1, i1) -> (i1, i1)
    %3 = "arith.constant"() <{value = false}> : () -> i1
    %4:2 = "arith.addui_extended"(%2#1, %3) : (i1, i1) -> (i1, i1)
    %5 = "arith.constant"() <{value = false}> : () -> i1
    %6:2 = "arith.addui_extended"(%4#1, %5) : (i1, i1) -> (i1, i1)
    "func.return"(%6#1) : (i1) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (vector<2x1xi1>, vector<2x1xi1>, index) -> i1, sym_name = "f0"}> ({
  ^bb0(%arg0: vector<2x1xi1>, %arg1: vector<2x1xi1>, %arg2: index):
    %0 = "vector.extract_strided_slice"(%arg0) <{offsets = [0, 0], sizes = [2, 1], strides = [1, 1]}> : (vector<2x1xi1>) -> vector<2x1xi1>
    %1 = "vector.interleave"(%arg1, %0) : (vector<2x1xi1>, vector<2x1xi1>) -> vector<2x2xi1>
    %2 = "vector.extract"(%1, %arg2) <{static_position = array<i64: 1, -9223372036854775808>}> : (vector<2x2xi1>, index) -> i1
    "func.return"(%2) : (i1) -> ()
  }) {difftest.arg2 = array<i64: 0>} : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = () -> index, sym_name = "c0"}> ({
    %0 = "affine.apply"() <{map = affine_map<() -> (2)>}> : () -> index
    "func.return"(%0) : (index) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i1) -> index, sym_name = "c0"}> ({
  ^bb0(%arg0: i1):
    %0 = "arith.index_castui"(%arg0) : (i1) -> index
    "func.return"(%0) : (index) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i16) -> i16, sym_name = "probe"}> ({
  ^bb0(%arg0: i16):
    %0 = "ub.poison"() <{value = #ub.poison}> : () -> i16
    "func.return"(%0) : (i16) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i1) -> i1, sym_name = "c0"}> ({
  ^bb0(%arg0: i1):
    %0 = "arith.constant"() <{value = false}> : () -> i1
    %1 = "arith.minsi"(%arg0, %0) : (i1, i1) -> i1
    "func.return"(%1) : (i1) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (i3) -> i4, sym_name = "c0"}> ({
  ^bb0(%arg0: i3):
    %0 = "arith.extui"(%arg0) : (i3) -> i4
    %1 = "arith.constant"() <{value = 6 : i4}> : () -> i4
    %2 = "arith.subi"(%0, %1) <{overflowFlags = #arith.overflow<none>}> : (i4, i4) -> i4
    "func.return"(%2) : (i4) -> ()
  }) : () -> ()
}) : () -> ()
"builtin.module"() ({
  "func.func"() <{function_type = (tensor<2x3xf16>, f16, index) -> tensor<4x5xf16>, sym_name = "tensors"}> ({
  ^bb0(%arg0: tensor<2x3xf16>, %arg1: f16, %arg2: index):
    %0 = "arith.constant"() <{value = 0 : index}> : () -> index
    %1 = "arith.constant"() <{value = 2 : index}> : () -> index
    %2 = "tensor.pad"(%arg0) <{operandSegmentSizes = array<i32: 1, 0, 0>, static_high = array<i64: 1, 2>, static_low = array<i64: 1, 0>}> ({
    ^bb0(%arg3: index, %arg4: index):
      "tensor.yield"(%arg1) : (f16) -> ()
    }) : (tensor<2x3xf16>) -> tensor<4x5xf16>
    %3 = "tensor.extract_slice"(%2, %arg2) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 2, 3>, static_strides = array<i64: 1, 2>}> : (tensor<4x5xf16>, index) -> tensor<2x3xf16>
    %4 = "tensor.cast"(%3) : (tensor<2x3xf16>) -> tensor<?x3xf16>
    %5 = "vector.create_mask"(%1, %arg2) : (index, index) -> vector<2x4xi1>
    %6 = "vector.transfer_read"(%4, %0, %arg2, %arg1, %5) <{in_bounds = [false, false], operandSegmentSizes = array<i32: 1, 2, 1, 1>, permutation_map = affine_map<(d0, d1) -> (d1, d0)>}> : (tensor<?x3xf16>, index, index, f16, vector<2x4xi1>) -> vector<4x2xf16>
    %7 = "tensor.extract"(%arg0, %0, %1) : (tensor<2x3xf16>, index, index) -> f16
    %8 = "tensor.splat"(%7) : (f16) -> tensor<4x2xf16>
    %9 = "vector.transfer_write"(%6, %8, %0, %0) <{in_bounds = [true, true], operandSegmentSizes = array<i32: 1, 1, 2, 0>, permutation_map = affine_map<(d0, d1) -> (d0, d1)>}> : (vector<4x2xf16>, tensor<4x2xf16>, index, index) -> tensor<4x2xf16>
    %10 = "tensor.empty"() : () -> tensor<4x5xf16>
    %11 = "tensor.insert_slice"(%9, %10) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_offsets = array<i64: 0, 1>, static_sizes = array<i64: 4, 2>, static_strides = array<i64: 1, 2>}> : (tensor<4x2xf16>, tensor<4x5xf16>) -> tensor<4x5xf16>
    "func.return"(%11) : (tensor<4x5xf16>) -> ()
  }) {difftest.arg2 = array<i64: 1>} : () -> ()
}) : () -> ()
