clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, int limit) {
  if ((int)get_global_id(0) < limit && get_global_id(0) == 10) out[0u] = 1u;
}
"""
b1 = buffer size=4 data=1
set_args k1 b1,4294967295
launch k1
read b1
