clfuzz 1
k1 = kernel options="-cl-std=CL3.0 -cl-opt-disable" code="""
__attribute__((intel_reqd_sub_group_size(64)))
kernel void test(global uint *out) {
  out[get_sub_group_local_id()] = 0u;
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1 local=1 event=e1
wait e1
