clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k = kernel options="-cl-kernel-arg-info" code="""
kernel void test_2(global uint out[9872], const global uint in[128]) {
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x53 = in[(i + 21) % 128];
    ushort e53 = (ushort)(((x53 >> 16 >> (x53 & 9)) ^ -(uint)((x53 >> 6) & 1)) + ((x53 >> 7) & 1));
    uint x54 = in[(i + 64) % 128];
    ushort e54 = (ushort)(((x54 >> 16 >> (x54 & 9)) ^ -(uint)((x54 >> 6) & 1)) + ((x54 >> 7) & 1));
    ushort r14 = hadd(e53, e54);
    out[i + 5248] = (uint)r14;
  }
}
"""
b1 = buffer size=1 data=5
b2 = buffer size=39488 data=161
b3 = buffer size=512 data=196
set_args k b2,b3
launch k size=24 offset=0 local=8
read b1
read b2
read b3 event=e4
set_args k b2,b3
launch k size=24 offset=0 local=8 event=e5
read b2
set_args k b2,b3
launch k size=24 offset=0 local=8
read b2
