// One wave copies the 8x32 f32 tile at (8, 0) with a swizzle of 4 phases that it does not tell. Each
// thread then takes four elements from LDS to the same place of a second tensor, of 14 rows.
#row = affine_map<()[s0] -> (s0 floordiv 8)>
#chunk = affine_map<()[s0] -> (s0 mod 8)>
#phase = affine_map<()[s0] -> ((s0 floordiv 8) mod 4)>
!tensor = memref<14x32xf32>
!flat = memref<448xf32>
!buffer = memref<448xf32, #amdgpu.address_space<fat_raw_buffer>>
!tile = memref<8x32xf32, #gpu.address_space<workgroup>>

func.func @copy(%source: !tensor, %result: !tensor) attributes {difftest.copy = 1} {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c14 = arith.constant 14 : index
  %thread = gpu.thread_id x
  %tile = memref.alloc() : !tile
  %flat = memref.collapse_shape %source [[0, 1]] : !tensor into !flat
  %buffer = amdgpu.fat_raw_buffer_cast %flat : !flat to !buffer
  %row = affine.apply #row()[%thread]
  %chunk = affine.apply #chunk()[%thread]
  %phase = affine.apply #phase()[%thread]
  %swizzled_chunk = arith.xori %chunk, %phase : index
  %swizzled = arith.muli %swizzled_chunk, %c4 : index
  %plain = arith.muli %chunk, %c4 : index
  %tensor_row = arith.addi %row, %c8 : index
  %element = affine.linearize_index [%tensor_row, %swizzled] by (32) : index
  amdgpu.gather_to_lds %buffer[%element], %tile[%c0, %c0] : vector<4xf32>, !buffer, !tile
  amdgpu.lds_barrier
  %read = vector.load %tile[%row, %swizzled] : !tile, vector<4xf32>
  %inside = arith.cmpi slt, %tensor_row, %c14 : index
  %mask = vector.broadcast %inside : i1 to vector<4xi1>
  vector.maskedstore %result[%tensor_row, %plain], %mask, %read : !tensor, vector<4xi1>, vector<4xf32>
  return
}
