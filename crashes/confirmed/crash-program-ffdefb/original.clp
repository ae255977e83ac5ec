clfuzz 1
k1 = kernel code="""
constant uint fixed[6] = {98};
__attribute__((reqd_work_group_size(10, 1, 1)))
kernel void test(global uint *out, int shift) {
  uint i = 0;
  if (shift == get_global_id(0) && 1 + shift == get_global_id(0)) {
    global uint *row = out + 0 + i * 2;
    uint x = row[0];
    uint x2 = 48u;
    vstore2(((uint2)(x2) ^ (uint2)(fixed[x2 % 6], x)) * vload2(1, fixed), 0, row + 0);
  }
}
"""
