clfuzz 1
k1 = kernel code="""
kernel void test(global uint *out) {
  float f = -convert_float(get_local_id(0) + 5); int x = f;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = x;
}
"""
b1 = buffer size=16
set_args k1 b1
launch k1 size=4 local=4
read b1
