clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a) {
  if (a) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    switch (get_global_id(0)) {
      case 0: out[0u] = 0u;
    }
  }
  uint x = get_local_id(0);
  while (x) {
    x--;
    out[1u] = 1u;
  }
}
"""
b1 = buffer size=8
set_args k1 b1,1
launch k1 size=2 local=2
read b1
