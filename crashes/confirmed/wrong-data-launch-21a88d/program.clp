clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  short e = get_global_id(0);
  short2 r = (short2)(0) >= e;
  out[1u] = r.y;
  out[0u] = r.lo;
}
"""
b1 = buffer size=8
set_args k1 b1
launch k1
read b1
