clfuzz 1
k = kernel options="-cl-std=CL2.0 -cl-uniform-work-group-size -cl-kernel-arg-info -cl-mad-enable" code="""
__attribute__((intel_reqd_sub_group_size(4)))
kernel void test_1(global uint out[656], const global uint in[128], uint a, uint b) {
  uint l = get_sub_group_id() * 4 + get_sub_group_local_id();
  uint n = get_local_size(0) * get_local_size(1);
  uint g = get_group_id(1) * get_num_groups(0) + get_group_id(0);
  uint i = g * n + l;
  {
    uint x1 = i;
    uint16 v1 = (uint16)((uint8)((uint4)(1318043447u, l, 4294967295u, g), (uint4)(n)), (uint8)(g)) & (uint16)((uint8)((uint4)(g, n, b, 102u), (uint4)(in[(uint)(convert_long_sat(as_long((ulong)i * 11400714819323198485UL)) >> 32) % 128])), (uint8)(21u));
    global uint *tile1 = out + 0 + g * n;
    tile1[l] = 0u + v1.sa;
    if (a > 0) barrier(CLK_LOCAL_MEM_FENCE);
    out[i + 128] = x1;
    out[i + 256] = v1.s5;
    out[i + 384] = v1.sc;
    out[i + 512] = tile1[l];
  }
}
"""
b1 = buffer size=256 data=49
b2 = buffer size=4196 data=56
b3 = buffer size=512 data=115
set_args k b2,b3,1,0
launch k size=13,5 local=13,5
read b1
read b2 event=e4
read b3
