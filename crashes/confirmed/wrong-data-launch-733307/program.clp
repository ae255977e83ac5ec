clfuzz 1
k1 = kernel options="-cl-std=CL3.0 -cl-opt-disable -cl-mad-enable" code="""
uint helper(uint u, uint *p) {
  uint n = get_local_size(0) * get_local_size(1);
  return 0u;
}
kernel void test(global uint out[1040]) {
  uint n = 0;
  uint x = 0u;
  uint r = helper(n, &x);
  out[0u] = r;
}
"""
b1 = buffer size=2 data=184
b2 = buffer size=4160 data=2
set_args k1 b2
launch k1 local=1
read b2
