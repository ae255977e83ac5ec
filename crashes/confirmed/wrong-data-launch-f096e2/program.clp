clfuzz 1
k1 = kernel code="""
typedef union { uchar m[8]; } U;
kernel void test(global uint *out, U arg) {
  uint i = get_global_id(0);
  U s = {{0, i, 66, 0}};
  U s2 = {{49, s.m[1u], 115, 0}};
  arg = s2;
  for (uint j = 0; j < 8; j++) out[i + j * 128] = arg.m[j];
}
"""
b1 = buffer size=3592
set_args k1 b1,data:1
launch k1 size=2
read b1
