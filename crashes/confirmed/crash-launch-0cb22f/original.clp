clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, local uint *bins) {
  uint l = get_local_id(0);
  for (uint j = l; j < 1; j = 1u) bins[0u] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint j = l; j; j = get_local_size(0)) atomic_add(out, 0u);
}
"""
b1 = buffer size=1
set_args k1 b1,local:4
launch k1 local=1
