clfuzz 1
k = kernel options="-cl-mad-enable" code="""
kernel void test_2(global uint out[784], const global uint in[128], uint a) {
  uint l = get_local_id(0);
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  {
    global uint *row1 = out + 0 + i * 5;
    uint x1 = 253u & row1[0];
    vstore2(vload2(g % 64, in), 0, row1 + 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if ((((l & 4) == 0 ? n : 2u) & 4) != 0) {
      if (l > 3) row1[row1[1] % 5] = (a ^ 56u) + g / ((12287u & (uint)63) + (uint)1);
      vstore3(vload3(0, row1 + 1) | ((uint3)(n, l, g) + (uint3)(row1[n % ((255u & (uint)63) + (uint)1) % 5], in[4294967294u % 128], x1)), 0, row1 + 2);
    }
    out[i + 640] = x1;
  }
}
"""
b1 = buffer size=256 data=136
b2 = buffer size=17000 data=138
b3 = buffer size=4097 data=3
set_args k b2,b3,3
launch k size=48 local=48 event=e4
read b1 event=e5
read b2 event=e6
read b3
set_args k b3,b2,5
launch k size=48 local=48
read b3 event=e7
set_args k b3,b2,127
launch k size=48 local=48
read b3
