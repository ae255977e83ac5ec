clfuzz 1
k = kernel code="""
void helper1_1(uint u1, uint a1, uint a2, uint a3) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0) - get_global_offset(0);
  if (((u1 - a2) & 1) != 0) return;
}
kernel void test_1(global uint out[3984], const global uint in[128], uint a) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0) - get_global_offset(0);
  {
    global uint *row1 = out + 0 + i * 7;
    uint x1 = 252u / (uint)36;
    uint x2 = 163u;
    uint array1[20] = {x2 ^ x1, row1[6] | 2147483648u, 78, 131u};
    barrier(CLK_GLOBAL_MEM_FENCE);
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i + 896] = array1[x1 % 20] / (uint)66 * (x1 - in[35]);
    if ((a & g) > 3) {
      out[i + 1024] = (array1[16] << row1[3]) + x1 / ((g & (uint)63) + (uint)1);
      x2 = x1 % ((((l >= 3u ? row1[array1[(a >> 255u) % 20] % 7] : array1[l % 20]) == 639u ? 1u : g) & (uint)63) + (uint)1);
    } else row1[4] -= x1 + row1[1];
    if ((n << a) == 267858253u) return;
    helper1_1(a, row1[1], x1, x2);
    out[i + 1152] = x1;
    out[i + 1280] = x2;
    for (uint j1 = 0; j1 < 20; j1++) out[i + 1408 + j1 * 128] = array1[j1];
  }
}
"""
b1 = buffer size=4196 data=11
b2 = buffer size=15936 data=200
set_args k b2,b1,4
launch k size=16 offset=512 local=16
read b1
read b2
set_args k b2,b1,0
launch k size=16 offset=512 local=16
read b2
set_args k b2,b1,4
launch k size=16 offset=512 local=16
read b2
