clfuzz 1
k1 = kernel code="""
kernel void test_10(global uint out[7568], const global uint in[128], uint a, uint b) {
  uint l = get_local_id(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x = i;
    if ((b ^ a) != 3) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (l > 1) {
        out[i + 6912] = g / (uint)87;
        out[i + 7040] = (i * 4294967292u) >> (in[x % 128] + x);
      }
    }
  }
  {
    uint x2 = i & in[in[b % 128] % 128];
    if (b != 0) {
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i + 7296] = x2 % (uint)62 + g * x2;
    } else {
      if (b > 1) {
        barrier(CLK_GLOBAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
    }
    out[i + 7424] = x2;
  }
}
"""
b2 = buffer size=30272 data=67
b3 = buffer size=4200 data=61
set_args k1 b2,b3,1,5
launch k1 size=32 local=16 event=e1
read b2 event=e2
