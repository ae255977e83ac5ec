clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  uint x = 0u;
  switch (get_group_id(0) % 4) {
    default: x = 1u;
    case 1:;
    case 2:;
  }
  out[get_global_id(0)] = x;
}
"""
b1 = buffer size=8
set_args k1 b1
launch k1 size=2 local=1
read b1
