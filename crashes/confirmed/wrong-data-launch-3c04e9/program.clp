clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
__attribute__((intel_reqd_sub_group_size(32)))
kernel void test(global uint *out) {
  uint all2 = sub_group_any(0) ? 1u : 0u;
  out[get_sub_group_local_id()] = all2;
}
"""
b1 = buffer size=8
set_args k1 b1
launch k1 size=2 local=2
read b1
