clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  local uint tile[1];
  tile[0u] = 0u;
  uint seen = tile[get_local_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[0u] = 1u;
  out[0] = seen;
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1 local=1
read b1
