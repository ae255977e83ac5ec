clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  out[0] = add_sat(as_long((18446744073709551615UL >> 1u) + 1u), as_long((18446744073709551615UL >> 1u) + 1u)) >> 32;
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1
read b1
