# on intel, exit 0 or 125: a device may refuse a kernel for the sub-group size that it requires
clfuzz 1
k1 = kernel test source="""
__attribute__((intel_reqd_sub_group_size(32)))
kernel void test(global uint *out) {
  out[get_global_id(0)] = convert_int_sat((uint)get_global_id(0));
}
"""
b = buffer size=128
set_args k1 b
launch k1 size=32 local=32
read b
