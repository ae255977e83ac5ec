clfuzz 1
k = kernel options="-cl-std=CL2.0 -cl-uniform-work-group-size" code="""
global uint kept4_8[2];
__attribute__((intel_reqd_sub_group_size(64)))
kernel void test_8(global uint out[14864], const global uint in[128], local uint bins1[1], global short data1[128], global char16 data2[128], local ulong tile4[128], local uint staged1[128], uint a, uint b) {
  local uint own1[128][2];
  local uint tile1[130];
  local uint tile2[128];
  uint l = get_sub_group_id() * 64 + get_sub_group_local_id();
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = g * n + l;
  {
    for (uint j1 = 0; j1 < 2; j1++) own1[l][j1] = n;
    uint x2 = own1[l][own1[l][1] % 2];
    if (g > 0) {
      if (i < 1706) {
        for (uint j2 = l; j2 < 1; j2 += n) bins1[j2] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        atomic_inc(&bins1[(255u - 252u) % 1]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint j2 = l; j2 < 1; j2 += n) atomic_add(&out[2176 + j2], bins1[j2]);
      }
      barrier(CLK_GLOBAL_MEM_FENCE);
      tile1[l + 1] = own1[l][own1[l][(x2 & n) % 2] % 2] + kept4_8[own1[l][(kept4_8[0] ^ own1[l][0]) % 2] % 2];
      if (l == 0) tile1[0] = n ^ kept4_8[b % 2];
      if (l == n - 1) tile1[n + 1] = own1[l][0] + in[own1[l][n % ((kept4_8[0] & (uint)63) + (uint)1) % 2] / ((i & (uint)63) + (uint)1) % 128];
      barrier(CLK_LOCAL_MEM_FENCE);
      uint sum1 = tile1[l] + 2 * tile1[l + 1] + tile1[l + 2];
      out[i + 2304] = sum1;
    }
    tile2[l] = l >= 2 ? 192u : g;
    for (uint d1 = 1; d1 < n; d1 <<= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      uint x3 = l >= d1 ? tile2[l - d1] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      tile2[l] += x3;
    }
    uint sum2 = tile2[l];
    out[i + 2432] = sum2;
    const uint *table1[4] = {&in[40], in + 38, &in[92], in + 69};
    out[i + 2560] = *table1[(sum2 >> 129u) % 4];
    out[i + 2688] = (g + *table1[(x2 + b) % 4]) | (*table1[(i & i) % 4] - n);
    out[i + 2816] = own1[l][0];
    out[i + 2944] = own1[l][1];
    out[i + 3072] = x2;
    out[i + 3200] = sum2;
  }
}
"""
b1 = buffer size=258 data=119
b2 = buffer size=59456 data=25
b3 = buffer size=512 data=94
b4 = buffer size=4196 data=166
set_args k b2,b3,local:12,b1,b4,local:1040,local:512,4,1
launch k size=24 local=8
read b1
read b2
read b3 event=e5
read b4 event=e6
b7 = buffer size=2048 data=224
set_args k b2,b4,local:8,b3,b7,local:1024,local:516,3,5
launch k size=24 local=8
read b2 event=e8
read b3
read b7
set_args k b2,b3,local:8,b7,b4,local:1040,local:516,3,4
launch k size=24 local=8 flush=yes
read b2 flush=yes
read b4
read b7 event=e9
