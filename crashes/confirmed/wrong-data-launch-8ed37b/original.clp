clfuzz 1
k = kernel options="-cl-std=CL3.0" code="""
kernel void test_2(global uint out[528], uint b) {
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  {
    uint x1 = i;
    uint x2 = x1 % (uint)39;
    uint x3 = n;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint j1 = (n + b) % 3;
    for (;;) {
      if (j1 == 0) break;
      j1--;
      uint j2 = n % 5;
      while (j2 > 0) {
        j2--;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        barrier(CLK_GLOBAL_MEM_FENCE);
      }
      if (j1 + g != 2) barrier(CLK_LOCAL_MEM_FENCE);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    x3 ^= (x3 + x2) | x1;
    x3 = (i + 0u) & 0u;
    out[i] = n;
    x1 ^= x2 - x3 > x3 ? n ^ x1 : g | 0u;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[i + 128] = x1;
    out[i + 256] = x2;
    out[i + 384] = x3;
  }
}
"""
b1 = buffer size=2499 data=82
set_args k b1,0
launch k size=128 local=32
read b1 event=e2
set_args k b1,4
launch k size=128 local=32
read b1
set_args k b1,3
launch k size=128 local=32
read b1
