// Four subgroups load the 64x32 f16 tile at (8, 16), each with two loads of two 8x16 blocks. The
// base is moved down to a multiple of 64, and width and x make up for it.
llvm.func @load(%base: !llvm.ptr<1>, %rows: i32) attributes {difftest.block_size = array<i32: 64, 1, 1>} {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %c2 = llvm.mlir.constant(2 : i32) : i32
  %c8 = llvm.mlir.constant(8 : i32) : i32
  %c16 = llvm.mlir.constant(16 : i32) : i32
  %low_bits = llvm.mlir.constant(63 : i64) : i64
  %row_bytes = llvm.mlir.constant(128 : i32) : i32
  %pitch = llvm.mlir.constant(256 : i32) : i32
  %subgroup_index = gpu.subgroup_id : index
  %subgroup = arith.index_cast %subgroup_index : index to i32
  %address = llvm.ptrtoint %base : !llvm.ptr<1> to i64
  %excess = llvm.and %address, %low_bits : i64
  %aligned_address = llvm.sub %address, %excess : i64
  %aligned = llvm.inttoptr %aligned_address : i64 to !llvm.ptr<1>
  %excess_bytes = llvm.trunc %excess : i64 to i32
  %excess_elements = llvm.udiv %excess_bytes, %c2 : i32
  %width = llvm.add %row_bytes, %excess_bytes : i32
  %x = llvm.add %c16, %excess_elements : i32
  %upper_row = llvm.mul %subgroup, %c16 : i32
  %lower_row = llvm.add %upper_row, %c8 : i32
  %upper_y = llvm.add %upper_row, %c8 : i32
  %lower_y = llvm.add %lower_row, %c8 : i32
  %upper = xevm.blockload2d %aligned, %width, %rows, %pitch, %x, %upper_y <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 2 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<16xi16>
  "difftest.place"(%upper, %upper_row, %c0) : (vector<16xi16>, i32, i32) -> ()
  %lower = xevm.blockload2d %aligned, %width, %rows, %pitch, %x, %lower_y <{elem_size_in_bits = 16 : i32, tile_width = 16 : i32, tile_height = 8 : i32, v_blocks = 2 : i32, transpose = false, pack_register = false}> : (!llvm.ptr<1>, i32, i32, i32, i32, i32) -> vector<16xi16>
  "difftest.place"(%lower, %lower_row, %c0) : (vector<16xi16>, i32, i32) -> ()
  llvm.return
}
