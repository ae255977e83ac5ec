clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  out[0u] = abs(as_long((18446744073709551615UL >> 1u) + 1u));
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1
read b1
