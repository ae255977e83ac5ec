clfuzz 1
setting "POCL_DEBUG=all"
setting "POCL_DEVICES=basic"
setting "POCL_WORK_GROUP_METHOD=cbs"
k1 = kernel options="-cl-std=CL3.0 -cl-fast-relaxed-math -cl-denorms-are-zero" code="""
typedef union { ulong m1; ushort m2[4]; } U1_5;
typedef union { uchar m3[8]; uint m4[2]; } U2_5;
typedef struct { uint m5; U1_5 m6; U1_5 m7; U2_5 m8; } S1_5;
kernel void test_5(global uint out[2320], const global uint in[128], local uint own1[128], uint a, uint b) {
  local uint tile2[128];
  uint l = get_local_linear_id();
  uint n = get_local_size(0) * get_local_size(1) * get_local_size(2);
  uint g = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  uint i = get_global_linear_id();
  {
    own1[l] = i >> g;
    uint x1 = a;
    S1_5 s1 = {x1, {(ulong)g * 11400714819323198485UL}, {convert_ulong_sat(as_char((uchar)g))}};
    global uint *tile1 = out + 0 + g * n;
    tile1[l] = (uint)s1.m6.m1 | l;
    if (4294967295u / (uint)72 >= x1) atomic_and(&out[128 + 0], ((uint)s1.m6.m2[a % 4] & 1) == 0 ? own1[l] - b : in[g % 128] + g);
    tile2[l] = 0u / (uint)95;
    for (uint d1 = 1; d1 < n; d1 *= 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (l % (2 * d1) == 0 && l + d1 < n) tile2[l] ^= tile2[l + d1];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    uint sum1 = tile2[0];
    out[i + 256] = sum1;
    out[i + 384] = own1[l];
    out[i + 512] = x1;
    out[i + 640] = s1.m5;
    out[i + 768] = (uint)s1.m6.m1;
    out[i + 896] = (uint)s1.m7.m1;
    for (uint j1 = 0; j1 < 8; j1++) out[i + 1024 + j1 * 128] = (uint)s1.m8.m3[j1];
    out[i + 2048] = sum1;
    out[i + 2176] = tile1[l];
  }
}
"""
b2 = buffer size=9280 data=237
b3 = buffer size=4200 data=137
set_args k1 b2,b3,local:520,1,1
launch k1 size=6,9 local=6,1
u2 = user_event
launch k1 size=6,9 local=6,1 wait=u2
thread
  complete u2
thread
  read b2
