clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k = kernel options="-cl-std=CL3.0 -cl-uniform-work-group-size" code="""
kernel void test_6(global uint out[13200], const global uint in[128], local uint tile5[128], const global uint data1[128], local uint tile6[128], uint a, uint b) {
  local uint tile7[128];
  local uint tile8[128];
  uint l = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  uint n = get_local_size(0) * get_local_size(1) * get_local_size(2);
  uint g = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  uint i = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + (get_global_id(1) - get_global_offset(1))) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x17 = l * 262144u;
    char x18 = as_char((uchar)l);
    tile7[l] = l != n ? (uint)x18 : (uint)x18;
    out[i + 7808] = (uint)mad_sat(convert_int_sat((ulong)x17 * 11400714819323198485UL), popcount(as_int((uint)g)), convert_int_sat(as_char((uchar)g)));
    x17 = rotate(n, g) + abs_diff(x17, 254u);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint seen4 = tile7[n - 1];
    if (b != 2) {
      if (b <= 2) {
        tile8[l] = ((l >= 1 ? seen4 : i) & 4) != 0 ? seen4 : g;
        for (uint d1 = 64; d1 > 0; d1 >>= 1) {
          barrier(CLK_LOCAL_MEM_FENCE);
          if (l < d1 && l + d1 < n) tile8[l] ^= tile8[l + d1];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l == 0) out[i + 7936] = tile8[0];
      }
    }
    out[i + 8064] = x17;
    out[i + 8192] = (uint)x18;
    out[i + 8320] = seen4;
    out[i + 8448] = tile7[l];
  }
}
"""
b1 = buffer size=1 data=76
b2 = buffer size=52800 data=209
b3 = buffer size=4200 data=79
b4 = buffer size=4095 data=10
set_args k b2,b3,local:512,b4,local:520,4,0
launch k size=36,1,2 local=12,1,1 event=e5
read b1
read b2 event=e6
read b3 event=e7
read b4
set_args k b2,b4,local:520,b3,local:516,3,32
launch k size=36,1,2 local=12,1,1
read b2 flush=yes
set_args k b2,b4,local:520,b3,local:516,1,32
launch k size=36,1,2 local=12,1,1 event=e8
read b2
