clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  out[0] = convert_int_rtn((double)0.25f - 1);
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1
read b1
