clfuzz 1
repeat 100
  k1 = kernel options="-cl-std=CL2.0" code="""
__attribute__((intel_reqd_sub_group_size(64)))
kernel void test(global uint *out, local uint *bins) {
  local uint own[64][2];
  uint l = get_sub_group_id() * 64 + get_sub_group_local_id();
  uint n = get_local_size(0);
  for (uint j = 0; j < 2; j++) own[l][j] = 1u;
  for (uint j2 = l; j2 < 1; j2 = n) bins[0u] = 0;
  out[l] = own[l][l % 2];
}
"""
  b1 = buffer size=256 data=25
  set_args k1 b1,local:4
  launch k1 size=64 local=64
end
