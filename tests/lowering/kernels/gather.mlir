// Two waves copy a swizzled 32x128 i8 tile in two rounds, through a buffer descriptor that masks the
// rows past the tensor's run-time end. A second tensor is copied beside it.
#row = affine_map<()[s0, s1] -> (s0 floordiv 8 + s1 * 16)>
#chunk = affine_map<()[s0] -> (s0 mod 8)>
#element = affine_map<()[s0, s1] -> (s0 * 256 + s1 * 16 + 128)>
!flat = memref<?xi8, strided<[1], offset: ?>>
!buffer = memref<?xi8, #amdgpu.address_space<fat_raw_buffer>>
!tile = memref<32x128xi8, #gpu.address_space<workgroup>>

func.func @copy(%source: memref<?x256xi8>, %other: memref<4096xi8>, %rows: index)
    attributes {difftest.swizzle = array<i64: 16, 8>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %size = arith.constant 2147483646 : index
  %outside = arith.constant 2147483647 : index
  %valid = arith.constant 2147483646 : i64
  %thread = gpu.thread_id x
  %tile = memref.alloc() : !tile
  %other_tile = memref.alloc() : !tile
  %pointer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %source : memref<?x256xi8> -> memref<i8>, index, index, index, index, index
  %flat = memref.reinterpret_cast %source to offset: [%offset], sizes: [%size], strides: [1] : memref<?x256xi8> to !flat
  %buffer = amdgpu.fat_raw_buffer_cast %flat validBytes(%valid) resetOffset : !flat to !buffer
  scf.for %round = %c0 to %c2 step %c1 {
    %row = affine.apply #row()[%thread, %round]
    %chunk = affine.apply #chunk()[%thread]
    %phase = affine.apply #chunk()[%row]
    %swizzled = arith.xori %chunk, %phase : index
    %element = affine.apply #element()[%row, %swizzled]
    %row_vector = vector.broadcast %row : index to vector<1xindex>
    %rows_vector = vector.broadcast %rows : index to vector<1xindex>
    %mask = arith.cmpi slt, %row_vector, %rows_vector : vector<1xindex>
    %inside = vector.extract %mask[0] : i1 from vector<1xi1>
    %index = arith.select %inside, %element, %outside : index
    %wave_row = gpu.subgroup_broadcast %row, first_active_lane : index
    amdgpu.gather_to_lds %buffer[%index], %tile[%wave_row, %c0] : vector<16xi8>, !buffer, !tile
    amdgpu.gather_to_lds %other[%c0], %other_tile[%wave_row, %c0] : vector<4xi8>, memref<4096xi8>, !tile
  }
  amdgpu.lds_barrier
  return
}
