clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  if (get_group_id(0) < 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0)) out[1u] = 0u;
  }
  uint j = 0u;
  do {
    j++;
    out[get_global_id(0)] += j ^ 1u;
  } while (j < 3);
}
"""
b1 = buffer size=8 data=1
set_args k1 b1
launch k1 size=2 local=2
read b1
