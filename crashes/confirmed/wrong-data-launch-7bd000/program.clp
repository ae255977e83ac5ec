clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out, uint a) {
  uint x = 0u;
  for (uint j = 0; j < a; j++) {
    uint j2 = (64u ^ 131296611u) % 4;
    for (;;) {
      if (j2 == 0) break;
      j2--;
      x = j | 1u;
    }
  }
  out[0u] = x;
}
"""
b1 = buffer size=4
set_args k1 b1,2
launch k1
read b1
