clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  int x = -convert_float(get_local_id(0) + 5);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[0] = x;
}
"""
b1 = buffer size=4
set_args k1 b1
launch k1 local=1
read b1
