clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a, uint b) {
  if (a) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0)) out[0u] = 0u;
  }
  if (b) out[0u] = 0u;
}
"""
b1 = buffer size=4
set_args k1 b1,1,0
launch k1 size=2 local=2
