clfuzz 1
k = kernel options="-cl-std=CL3.0" code="""
__attribute__((reqd_work_group_size(4, 1, 1)))
__attribute__((intel_reqd_sub_group_size(8)))
kernel void test_2(global uint out[528]) {
  uint l = get_sub_group_id() * 8 + get_sub_group_local_id();
  uint n = get_local_size(0);
  uint g = get_group_id(0);
  uint i = g * n + l;
  {
    uint x1 = g;
    uint x2 = n;
    uint x3 = x1 % (uint)36;
    x2 = x1 + 255u / ((x1 & (uint)63) + (uint)1);
    x3 += l;
    out[i] = (uint)get_sub_group_size();
    out[i + 128] = x1;
    out[i + 256] = x2;
    out[i + 384] = x3;
  }
}
"""
b1 = buffer size=256 data=142
b2 = buffer size=2112 data=59
set_args k b2
launch k size=8 offset=0 local=4
read b1
read b2
set_args k b2
launch k size=8 offset=0 local=4
read b2 flush=yes
set_args k b2
launch k size=8 offset=0 local=4
read b2
