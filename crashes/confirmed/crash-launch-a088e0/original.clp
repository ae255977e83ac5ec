clfuzz 1
k1 = kernel options="-cl-std=CL2.0" code="""
__attribute__((intel_reqd_sub_group_size(4)))
kernel void test(global uint *out) {
  out[get_sub_group_id() * 4 + get_sub_group_local_id()] = 0u;
}
"""
b1 = buffer size=40
set_args k1 b1
launch k1 size=5,2 local=5,2
read b1
