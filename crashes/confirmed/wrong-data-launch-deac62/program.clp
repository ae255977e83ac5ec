clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
__attribute__((intel_reqd_sub_group_size(8)))
kernel void test(global uint *out) {
  out[0u] = get_sub_group_size();
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1 local=1
read b1
