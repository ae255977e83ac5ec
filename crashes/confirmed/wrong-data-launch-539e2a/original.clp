clfuzz 1
k = kernel code="""
kernel void test_5(global uint out[11536], const global uint in[128], local uint tile2[128], local uint tile10[256], uint a, uint b) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x12 = l;
    uint x13 = g;
    short array2[16];
    for (uint j5 = 0; j5 < 16; j5++) array2[j5] = select(as_short((ushort)b), as_short((ushort)j5), as_short((ushort)g));
    switch (min(2147483649u, g) % 4) {
      default:
        {
          x13 = (uint)(bitselect(as_int((uint)g), as_int((uint)x12), as_int((uint)in[(4u + (uint)array2[(l < 0 ? b : (uint)array2[5]) % 16]) % 128])) ^ max(as_int((uint)x13), as_int((uint)351u)));
        }
        break;
      case 1:
        {
          if (l == g) break;
        }
        break;
      case 2:
        {
          if (((uint)array2[((uint)as_long((ulong)x13 * 11400714819323198485UL) == in[x12 % 128] ? l : n) % 16] & 4) == 0 && l < 2) break;
        }
        break;
    }
    if (b >= 1) atomic_inc(&out[6784 + 4]);
    out[i + 6912] = x12;
    out[i + 7040] = x13;
    for (uint j6 = 0; j6 < 16; j6++) out[i + 7168 + j6 * 128] = (uint)array2[j6];
  }
}
"""
b1 = buffer size=2546 data=31
b2 = buffer size=46144 data=67
set_args k b2,b1,local:516,local:1024,0,1
launch k size=32 local=8
read b1 event=e3
read b2
set_args k b2,b1,local:520,local:1028,127,3
launch k size=32 local=8 event=e4
read b2
set_args k b2,b1,local:516,local:1028,1,4
launch k size=32 local=8
read b2 event=e5
