clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, int shift, int limit) {
  if (get_global_id(0) == limit + shift && get_global_id(0) + 1 >= limit + shift) out[0u] = 0u;
}
"""
