clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint i = get_global_id(0);
  if (0 == get_global_id(0) + 1) out[i] = 0u;
}
"""
b1 = buffer size=1
set_args k1 b1
launch k1
