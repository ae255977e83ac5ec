clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint i = get_global_id(0);
  uint array[4] = {0u, i * 7, 78, 131u};
  out[i + 1] = array[1u];
}
"""
b1 = buffer size=68
set_args k1 b1
launch k1 size=16 local=16
read b1
