clfuzz 1
k1 = kernel code="""
kernel void test(local uint *tile) {
  local float own[1];
  own[0u] = get_global_id(0);
  uint x = fma(own[0u], -own[0u], (float)0);
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[0u] = x;
}
"""
