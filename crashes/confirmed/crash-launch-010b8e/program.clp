clfuzz 1
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k1 = kernel code="""
kernel void test(global uint *out, const global uint *in) {
  uint i = get_global_id(0);
  out[i] = in[(i + 64) % 128];
}
"""
b1 = buffer size=16
b2 = buffer size=272 data=1
set_args k1 b1,b2
launch k1 size=4
