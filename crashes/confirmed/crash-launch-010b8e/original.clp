clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k = kernel code="""
kernel void test_4(global uint out[11152], const global uint in[128]) {
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x41 = in[(i + 44) % 128];
    short e41 = as_short((ushort)(((x41 >> 16 >> (x41 & 9)) ^ -(uint)((x41 >> 6) & 1)) + ((x41 >> 7) & 1)));
    uint x42 = in[(i + 64) % 128];
    short e42 = as_short((ushort)(((65535u >> (x42 & 9)) ^ -(uint)((x42 >> 6) & 1)) + ((x42 >> 7) & 1)));
    uint x43 = in[(i + 93) % 128];
    short e43 = as_short((ushort)(((65535u >> (x43 & 15)) ^ -(uint)((x43 >> 6) & 1)) + ((x43 >> 7) & 1)));
    short3 r11 = add_sat((short3)(e41, e43, e42), (short3)(e42, e41, e43));
    out[i + 5120] = (uint)r11.x;
    out[i + 5248] = (uint)r11.z;
    out[i + 5376] = (uint)r11.z;
    out[i + 5504] = (uint)r11.y;
  }
}
"""
b1 = buffer size=1642 data=46
b2 = buffer size=44608 data=178
set_args k b2,b1
launch k size=60 local=15
read b1 event=e3
read b2
set_args k b2,b1
launch k size=60 local=15 flush=yes
read b2
set_args k b2,b1
launch k size=60 local=15
read b2
