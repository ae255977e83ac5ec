clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_TARGET_ARCH=corei7"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k = kernel options="-cl-std=CL2.0" code="""
kernel void test_4(global uint out[272], int shift, int limit) {
  uint n = get_local_size(0) * get_local_size(1) * get_local_size(2);
  uint i = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + (get_global_id(1) - get_global_offset(1))) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  if ((int)get_global_id(0) - shift < limit && (int)get_global_id(0) == 10) {
    {
      uint x1 = n;
      out[i] = 4294967295u;
      out[i + 128] = x1;
    }
  }
}
"""
b1 = buffer size=2049 data=119
set_args k b1,14,6
launch k size=4,2,2 local=16,1,1 event=e2
read b1
set_args k b1,1,4294967293
launch k size=4,2,2 local=16,1,1 event=e3
read b1
set_args k b1,6,1
launch k size=4,2,2 local=16,1,1
read b1
