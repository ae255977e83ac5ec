clfuzz 1
k1 = kernel options="-cl-opt-disable" code="""
kernel void test(global uint *out) {
  uint j = get_local_id(0);
  do {
    j++;
    for (uint j2 = 0; j2 < 2u; j2++) out[get_global_id(0)] += 1u;
  } while (j < 3);
}
"""
b1 = buffer size=8 data=1
set_args k1 b1
launch k1 size=2 local=2
read b1
