// Four waves load the 16x32 tile at (48, 32) of a 56x56 f16 tensor, four rows each, into rows of 36.
#row_in_tile = affine_map<()[s0, s1] -> ((s0 floordiv 32) * 4 + s1 * 8)>
#row_in_tensor = affine_map<()[s0, s1] -> (s0 * 16 + s1)>
#rows_left = affine_map<()[s0] -> (-s0 + 56, 0)>
!tensor = memref<56x56xf16, strided<[64, 1], offset: ?>>
!buffer = memref<1152xi8, #gpu.address_space<workgroup>>
!tile = memref<16x36xf16, #gpu.address_space<workgroup>>

func.func @load(%raw: memref<f16>) attributes {gpu.known_block_size = array<i32: 64, 2, 1>,
                                               difftest.block_id = array<i64: 3, 1, 0>} {
  %c0 = arith.constant 0 : index
  %c32 = arith.constant 32 : index
  %c56 = arith.constant 56 : index
  %pad = arith.constant 2 : i32
  %interval = arith.constant 16 : i32
  %group_x = gpu.block_id x
  %group_y = gpu.block_id y
  %x = gpu.thread_id x upper_bound 64
  %y = gpu.thread_id y upper_bound 2
  %tensor = memref.reinterpret_cast %raw to offset: [%c0], sizes: [56, 56], strides: [64, 1] : memref<f16> to !tensor
  %buffer = memref.alloc() : !buffer
  %tile = memref.view %buffer[%c0][] : !buffer to !tile
  %lane_row = affine.apply #row_in_tile()[%x, %y]
  %tile_row = gpu.subgroup_broadcast %lane_row, first_active_lane : index
  %row = affine.apply #row_in_tensor()[%group_x, %tile_row]
  %column = arith.muli %group_y, %c32 overflow<nsw> : index
  %rows = affine.max #rows_left()[%row]
  %columns = arith.subi %c56, %column : index
  %base = amdgpu.make_dma_base %tensor[%row, %column], %tile[%tile_row, %c0] : !tensor, !tile -> !amdgpu.tdm_base<f16>
  %descriptor = amdgpu.make_dma_descriptor %base globalSize [%rows, %columns] globalStride [64, 1] sharedSize [4, 32] padShared(%pad every %interval) : !amdgpu.tdm_base<f16> -> !amdgpu.tdm_descriptor
  amdgpu.tensor_load_to_lds %descriptor : !amdgpu.tdm_descriptor
  rocdl.s.wait.tensorcnt 0
  amdgpu.lds_barrier
  return
}
