clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
__attribute__((intel_reqd_sub_group_size(8)))
kernel void test(global uint *out) {
  local uint bins[1];
  uint n = get_local_size(2);
  for (uint j = get_sub_group_local_id(); j < 1; j = n) bins[0u] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[0u]);
  out[get_sub_group_local_id()] = 0u;
}
"""
b1 = buffer size=8
set_args k1 b1
launch k1 size=2 local=2
read b1
