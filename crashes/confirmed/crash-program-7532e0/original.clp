clfuzz 1
k1 = kernel code="""
uint helper(uint u, uint *p, uint *p2) {
  uint g = 0;
  uint i = get_global_id(0);
  *p = i / ((u >> *p2) & (uint)63);
}
__attribute__((reqd_work_group_size(31, 1, 1)))
kernel void test(global uint *out, uint a, int limit) {
  uint g = get_group_id(0);
  uint i = get_global_id(0);
  if ((int)get_global_id(0) + 0 == limit) {
    uint x = a;
    helper(g, &x, &x);
    out[i + 256] = x;
  }
}
"""
