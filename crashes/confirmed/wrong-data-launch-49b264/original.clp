clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a, uint b) {
  out[0] = mad_sat((long)a * 2147483647L, (long)b, 1L);
}
"""
b1 = buffer size=4 data=1
set_args k1 b1,4000000001,2
launch k1
read b1
