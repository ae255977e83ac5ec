clfuzz 1
k = kernel options="-cl-std=CL3.0 -cl-opt-disable -cl-mad-enable" code="""
global uint kept1_3 = 95;
global uint kept2_3 = 13;
global uint kept3_3 = 74;
uint helper1_3(uint u1, uint *p1, const global uint *p2) {
  uint l = get_local_id(1) * get_local_size(0) + get_local_id(0);
  uint n = get_local_size(0) * get_local_size(1);
  uint g = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  uint answer1 = g;
  answer1 = (0u + u1) | *p1;
  answer1 -= (answer1 & u1) ^ (*p1 | *p1);
  return answer1;
}
kernel void test_3(global uint out[1040], local uint tile1[256]) {
  uint l = get_local_id(1) * get_local_size(0) + get_local_id(0);
  uint n = get_local_size(0) * get_local_size(1);
  uint g = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = kept2_3;
    uint x2 = 79u;
    uint x3 = 65536u ^ 32u;
    tile1[l * 2 + 1] = ((kept1_3 >> x2) & 4) == 0 ? x1 : n;
    tile1[l * 2] = x2 + x2;
    const global uint *table1[3] = {&kept1_3, &kept3_3, &kept2_3};
    out[i] = *table1[(kept1_3 + x3) % 3];
    barrier(CLK_LOCAL_MEM_FENCE);
    x3 += tile1[(n - 1) * 2];
    x3 = tile1[l * 2 + 1];
    uint r1 = helper1_3(n, &x3, &kept3_3);
    out[i + 128] = r1;
    r1 += tile1[0 * 2];
    out[i + 256] = x1;
    out[i + 384] = x2;
    out[i + 512] = x3;
    out[i + 640] = tile1[l * 2 + 1];
    out[i + 768] = r1;
    out[i + 896] = tile1[l * 2];
  }
}
"""
b1 = buffer size=1023 data=184
b2 = buffer size=4160 data=2
set_args k b2,local:1028
launch k size=12,3 offset=1000,1000 local=3,1
read b1 event=e3
read b2
set_args k b2,local:1024
launch k size=12,3 offset=1000,1000 local=3,1
read b2
set_args k b2,local:1032
launch k size=12,3 offset=1000,1000 local=3,1
read b2
