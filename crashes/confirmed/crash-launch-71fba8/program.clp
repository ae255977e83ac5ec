clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint x = 1u;
  switch (get_group_id(0)) {
    case 1: barrier(CLK_LOCAL_MEM_FENCE); break;
    case 4: x = 0u;
  }
  out[0u] = x;
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1 local=1
