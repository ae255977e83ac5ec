clfuzz 1
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
k1 = kernel code="""
kernel void test(global uint *out, const global uint *in) {
  uint i = get_global_id(0);
  ushort e = 0;
  ushort e2 = in[(i + 64) % 128];
  out[i] = hadd(e, e2);
}
"""
b1 = buffer size=16
b2 = buffer size=272 data=1
set_args k1 b1,b2
launch k1 size=4
