clfuzz 1
k1 = kernel options="-cl-std=CL3.0" code="""
global uint kept = 56;
global uint kept2 = 42;
global uint kept3 = 123;
kernel void test(global uint *out) {
  const global uint *table[3] = {&kept, &kept2, &kept3};
  out[0u] = *table[kept2 % 3];
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1
