clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  out[0u] = abs_diff(as_int((4294967295u >> 1u) + 1u), 0);
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1
read b1
