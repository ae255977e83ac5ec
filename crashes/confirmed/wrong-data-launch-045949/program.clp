clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint l = get_local_id(0); uint g = get_group_id(0); uint x = 0u;
  for (uint j = 0; j < 3u; j++) { for (uint j2 = 0; j2 < (g | j) % 5; j2++) x += l ? x : 1u; }
  out[get_global_id(0)] = x;
}
"""
b1 = buffer size=32
set_args k1 b1
launch k1 size=8 local=8
read b1
