clfuzz 1
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
k1 = kernel code="""
kernel void test(global uint *out, uint a, uint b) {
  out[0] = mad_sat((uint4)(a), (uint4)(b), (uint4)(0)).s0;
}
"""
b1 = buffer size=4 data=1
set_args k1 b1,4000000000,1
launch k1
read b1
