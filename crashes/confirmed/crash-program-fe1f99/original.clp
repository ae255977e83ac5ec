clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=1"
k = kernel code="""
constant uint fixed1_8[6] = {98, 45, 122, 127, 106, 20};
__attribute__((reqd_work_group_size(10, 1, 1)))
kernel void test_8(global uint out[528], int shift, int limit) {
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  if (shift == (int)get_global_id(0) + shift && limit + shift == (int)get_global_id(0) - shift) {
    {
      global uint *row1 = out + 0 + i * 2;
      uint x1 = row1[0];
      uint x2 = 48u;
      vstore2(((uint2)(x2) ^ (uint2)(fixed1_8[x2 % 6], x1)) * vload2(1, fixed1_8), 0, row1 + 0);
      out[i + 256] = x1;
      out[i + 384] = x2;
    }
  }
}
"""
b1 = buffer size=112960 data=217
set_args k b1,40,3
launch k size=20,2 local=10,1 flush=yes
read b1
set_args k b1,2,24
launch k size=20,2 local=10,1 flush=yes
read b1
set_args k b1,40,37
launch k size=20,2 local=10,1 event=e2 flush=yes
read b1
