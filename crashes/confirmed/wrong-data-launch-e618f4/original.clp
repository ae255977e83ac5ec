clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
kernel void test(global uint *out, uint a) {
  uint all2 = work_group_all(0) ? 1u : 0u;
  out[get_global_id(0)] = 0u;
  if (a) return;
  if (get_local_size(0)) work_group_broadcast(0u, 0u);
}
"""
b1 = buffer size=8
set_args k1 b1,0
launch k1 size=2 local=2
read b1
