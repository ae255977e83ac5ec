clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, int shift) {
  if (shift == get_global_id(0) && 1 + shift == get_global_id(0)) vstore2((uint2)(0), 0, out);
}
"""
