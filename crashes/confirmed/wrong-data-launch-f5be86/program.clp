clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
global uint kept = 75;
kernel void test(global uint *out, const global uint *in) {
  local uint staged[1];
  uint i = get_global_id(0);
  event_t done = async_work_group_copy(staged, in, 1u, 0);
  wait_group_events(1, &done);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = 0u;
  uint x = 0u;
  for (uint j = 0; j < get_local_size(0); j++) {
    for (uint j2 = 0; j2 < kept; j2++) x ^= 1u;
  }
  out[i] = x;
}
"""
b1 = buffer size=8
b2 = buffer size=4
set_args k1 b1,b2
launch k1 size=2 local=2
read b1
