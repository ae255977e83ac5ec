clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint i = get_global_id(0);
  out[i + 1] = i * 5;
}
"""
b1 = buffer size=68
set_args k1 b1
launch k1 size=16 local=16
read b1
