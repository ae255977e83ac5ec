clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint x = 0u;
  x = convert_int_rtp((float)0.25f - 1);
  out[0] = x;
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1
read b1
