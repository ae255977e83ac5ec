clfuzz 1
k = kernel options="-cl-opt-disable" code="""
kernel void test_2(global uint out[8720], const global uint in[128], local int own1[128], global uint data2[128], local uint own2[128], uint a, uint b) {
  uint l = get_local_id(1) * get_local_size(0) + get_local_id(0);
  uint n = get_local_size(0) * get_local_size(1);
  uint g = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x2 = in[(l - i) % 128] - 96u;
    uint4 v2 = vload4(((uint3)(in[(0u ^ l) % 128], l, n) & (uint3)(l, l, g)).y % 32, in);
    uint8 v3 = (uint8)((uint4)(n, l, x2, v2.y), (uint4)(g));
    uint j1 = ((uint4)(178u) + v2).z % 4;
    do {
      j1++;
      for (uint j2 = 0; j2 < 2u; j2++) {
        out[i + 640] += l <= 0 ? (v2.s03333021 ^ (uint8)((uint4)(n, j1, j1, v2.x), (uint4)(j1))).s5 : 1u;
        out[i + 768] = (uint)get_global_offset(0);
      }
      if (l == 2u) out[i + 896] += (in[(v2.w + v3.s3) % 128] + x2) ^ n;
      else x2 = (11u / (uint)33) & v3.s44.odd;
    } while (j1 < 3);
    uint u1 = a;
    out[i + 1024] = x2;
    out[i + 1152] = v2.y;
    out[i + 1280] = v2.y;
    out[i + 1408] = v3.s6;
    out[i + 1536] = v3.s6;
    out[i + 1664] = u1;
  }
}
"""
b1 = buffer size=256 data=46
b2 = buffer size=34880 data=43
b3 = buffer size=512 data=56
b4 = buffer size=3049 data=169
set_args k b2,b3,local:516,b4,local:516,64,1
launch k size=16,5 local=16,5
read b1
read b2 flush=yes
read b3 event=e5
read b4
set_args k b2,b3,local:516,b4,local:520,1,256
launch k size=16,5 local=16,5
read b2 event=e6
read b4
set_args k b2,b4,local:516,b3,local:516,69,4
launch k size=16,5 local=16,5 event=e7
read b2
read b3
