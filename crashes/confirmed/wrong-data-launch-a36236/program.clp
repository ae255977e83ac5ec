clfuzz 1
k1 = kernel code="""
kernel void test(uint a) {
  printf("line1\n");
  if (a) barrier(CLK_LOCAL_MEM_FENCE);
}
"""
set_args k1 0
launch k1 local=1
