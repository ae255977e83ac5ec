clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint l = get_local_id(0);
  uint array[8];
  array[0u] = l;
  uint *p = &array[array[0u]];
  if (l) p = &array[0u];
  out[get_global_id(0)] = p[0];
}
"""
b1 = buffer size=32
set_args k1 b1
launch k1 size=8 local=8
read b1
