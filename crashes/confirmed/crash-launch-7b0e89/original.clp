clfuzz 1
k = kernel code="""
kernel void test_7(global uint out[400], int shift, int limit) {
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0) - get_global_offset(0);
  if (limit >= (int)get_global_id(0) + shift && (int)get_global_id(0) < 6 && 0 == (long)get_global_id(0) + shift) {
    {
      uint x1 = 193u - 251u;
      uchar x2 = (uchar)g;
      short x3 = (short)((as_short((ushort)g) >> 9) + (as_short((ushort)n) >> 9));
      out[i] = x1;
      out[i + 128] = (uint)x2;
      out[i + 256] = (uint)x3;
    }
  }
}
"""
b1 = buffer size=4200 data=106
set_args k b1,10,5
launch k size=16 offset=961 local=4
read b1
set_args k b1,2,0
launch k size=16 offset=961 local=4
read b1
set_args k b1,4294967293,1
launch k size=16 offset=961 local=4 event=e2
read b1
