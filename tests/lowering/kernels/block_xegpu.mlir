// One subgroup loads two packed 16x16 blocks at (32, 16) of the third matrix of a batch.
!batch = memref<4x40x64xf16>
!matrix = memref<40x64xf16, strided<[64, 1], offset: 5120>>

gpu.module @kernels {
  gpu.func @load(%source: !batch) kernel {
    %matrix = memref.subview %source[2, 0, 0] [1, 40, 64] [1, 1, 1] : !batch to !matrix
    %descriptor = xegpu.create_nd_tdesc %matrix : !matrix -> !xegpu.tensor_desc<16x16xf16>
    affine.for %column = 16 to 48 step 16 {
      %block = xegpu.load_nd %descriptor[32, %column] <{packed}> : !xegpu.tensor_desc<16x16xf16> -> vector<16xf16>
    }
    gpu.return
  }
}
