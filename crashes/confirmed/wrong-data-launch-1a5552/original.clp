clfuzz 1
k = kernel options="-cl-std=CL2.0 -w" code="""
kernel void test_4(global uint out[7952], const global uint in[128], uint a, uint b) {
  uint l = get_local_id(1) * get_local_size(0) + get_local_id(0);
  uint g = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x7 = 217u;
    uint j1 = (a & b) % 3;
    for (;;) {
      if (j1 == 0) break;
      j1--;
      barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
      out[i + 1920] += l > 2 ? j1 ^ g : i;
      out[i + 2048] += x7;
      for (uint j2 = 0; j2 < 3u; j2++) {
        out[i + 2176] += (40961u - g) >> (8192u & j1);
        for (uint j3 = 0; j3 < (j2 >> j1) % 3; j3++) x7 = (l != 1 ? j2 : 146u) >> x7;
      }
    }
    out[i + 2304] = x7;
  }
}
"""
b1 = buffer size=259 data=205
b2 = buffer size=31808 data=40
b3 = buffer size=16998 data=238
set_args k b2,b3,0,256
launch k size=54,2 local=16,1
read b1
read b2
read b3
set_args k b2,b3,0,1
launch k size=54,2 local=16,1
read b2 event=e4
set_args k b2,b3,2,3
launch k size=54,2 local=16,1
read b2
