clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a) {
  out[0] = mad_sat((uint4)(a), (uint4)(1), (uint4)(0)).s0;
}
"""
b1 = buffer size=4
set_args k1 b1,2147483648
launch k1
read b1
