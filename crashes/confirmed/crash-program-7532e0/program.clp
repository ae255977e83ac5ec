clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, int limit) {
  if (get_global_id(0) == limit) {
    uint x = 0u;
    uint u = get_group_id(0);
    *&x = get_global_id(0) / u;
    out[0u] = x;
  }
}
"""
