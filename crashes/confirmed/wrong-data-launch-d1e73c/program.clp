clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a, uint b) {
  uint l = get_local_id(0);
  if (b) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (l) {
      out[1u] = 0u;
      if (a) l = get_local_size(0);
    }
  }
  out[get_global_id(0)] = l;
}
"""
b1 = buffer size=8
set_args k1 b1,1,1
launch k1 size=2 local=2
read b1
