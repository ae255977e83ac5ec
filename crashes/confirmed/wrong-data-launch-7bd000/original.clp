clfuzz 1
k = kernel options="-cl-std=CL2.0 -cl-kernel-arg-info -cl-denorms-are-zero" code="""
global uint16 kept1_3[128];
kernel void test_3(global uint out[3600], const global uint in[128], uint a, uint b) {
  uint i = get_global_linear_id();
  {
    uint x1 = b;
    uint x2 = i;
    uint x3 = b + 4u;
    kept1_3[i] = vload16(kept1_3[i].sb % 8, in);
    for (uint j1 = 0; j1 < a % ((16u & (uint)63) + (uint)1) % 5; j1++) {
      if (i < 0u || i < 1) break;
      uint j2 = (64u ^ 131296611u) % 4;
      for (;;) {
        if (j2 == 0) break;
        j2--;
        x2 = (j1 | a) + (x1 & 0u);
      }
    }
    uint16 copy1 = kept1_3[i];
    out[i] = x1;
    out[i + 128] = x2;
    out[i + 256] = x3;
    out[i + 384] = copy1.s9;
    out[i + 512] = copy1.s8;
  }
}
"""
b1 = buffer size=2047 data=141
b2 = buffer size=14400 data=178
set_args k b2,b1,1,256
launch k size=62
read b1 flush=yes
read b2
set_args k b2,b1,5,32
launch k size=62
read b2 event=e3
set_args k b2,b1,120,1
launch k size=62
read b2
