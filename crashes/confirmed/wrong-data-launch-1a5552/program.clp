clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a) {
  uint l = get_local_id(0);
  uint x = 217u;
  for (;;) {
    if (a == 0) break;
    a--;
    for (uint j = 0; j < 3u; j++) {
      for (uint j2 = 0; j2 < j; j2++) x = (l ? j : 146u) >> x;
    }
  }
  out[get_global_id(0)] = x;
}
"""
b1 = buffer size=32
set_args k1 b1,2
launch k1 size=8 local=8
read b1
