clfuzz 1
repeat 100
  k1 = kernel code="""
kernel void test(void) {
  printf("line1 %5v2hu %v3hld %v4hlu\n", (ushort2)(0), (int3)(1), (uint4)(0));
}
"""
  launch k1
end
