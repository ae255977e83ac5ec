clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  barrier(CLK_LOCAL_MEM_FENCE);
  uint j = (get_local_size(0) + 1u) % 3;
  for (;;) {
    if (j == 0) break;
    j--;
    if (get_group_id(0)) barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = 0u;
}
"""
b1 = buffer size=8
set_args k1 b1
launch k1 size=2 local=2
read b1
