clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
global ulong4 kept[1];
kernel void test(global uint *out) {
  ulong4 *p = &kept[0u];
  out[0u] = (*to_global(p)).y;
}
"""
