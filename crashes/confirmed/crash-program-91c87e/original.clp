clfuzz 1
k = kernel options="-cl-std=CL2.0 -cl-uniform-work-group-size" code="""
kernel void test_1(global uint out[144], const global uint in[128], int shift, int limit) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint i = get_global_id(0) - get_global_offset(0);
  if ((long)get_global_id(0) == limit + shift && (long)get_global_id(0) + shift >= shift && (long)get_global_id(0) + shift >= limit + shift) {
    {
      uint x1 = in[(uint)convert_int_rte(fmax(convert_float((uchar)193u), convert_float((uchar)l))) % 128] + n;
      out[i] = x1;
    }
  }
}
"""
b1 = buffer size=256 data=132
b2 = buffer size=576 data=245
b3 = buffer size=4200 data=90
set_args k b2,b3,53,25
launch k size=51 local=17 event=e4
read b1
read b2
read b3 event=e5
