clfuzz 1
k = kernel options="-cl-std=CL3.0 -cl-kernel-arg-info" code="""
kernel void test_7(global uint out[528], const global uint in[128], uint b) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x1 = b;
    if (g < 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint j1 = 0; j1 < 3u; j1++) {
        if (l < b) {
          const global uint *table1[4] = {&in[54], in + 8, &in[78], in + 11};
          out[i] = *table1[*table1[*table1[3] % 4] * x1 % 4];
        }
      }
    }
    x1 = n / ((n & (uint)63) + (uint)1);
    uint j2 = 0u % 4;
    do {
      j2++;
      const global uint *p1 = &in[14];
      if (l <= 8) p1 = &in[92];
      out[i + 128] += select(j2, g, b) ^ (b ^ 2u);
      for (uint j3 = 0; j3 < b % 3; j3++) {
        for (uint j4 = 0; j4 < ((110u & x1 & 1) != 0 ? j2 : x1) % 3; j4++) {}
      }
    } while (j2 < 3);
    x1 = (l >= 0 ? n : g) ^ (b % (uint)85);
    uint u1 = g;
    out[i + 256] = x1;
    out[i + 384] = u1;
  }
}
"""
b1 = buffer size=4200 data=67
b2 = buffer size=512 data=14
set_args k b1,b2,0
launch k size=97 offset=257 local=97 event=e3
read b1
read b2
set_args k b1,b2,3
launch k size=97 offset=257 local=97
read b1
set_args k b1,b2,5
launch k size=97 offset=257 local=97 event=e4
read b1
