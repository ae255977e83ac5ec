clfuzz 1
k = kernel code="""
typedef struct { int m1; uint m2; } S1_1;
S1_1 helper1_1(uint u1, float a1, uint a2) {
  uint i = get_global_id(0) - get_global_offset(0);
  S1_1 answer1 = {add_sat(as_int((uint)45u), as_int((uint)(uint)convert_int_rte(a1))), select(i, i, (uint)convert_int_rtn(a1))};
  if (i >= 3) {}
  return answer1;
}
kernel void test_1(global uint out[784], const global uint in[128], uint a, uint b) {
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x1 = i > 0 ? in[(uint)convert_int_rtn((convert_double2((uchar2)((uchar)b, (uchar)i)) * (double)0.25f - convert_double2((uchar2)((uchar)a, (uchar)i))).even) % 128] : a;
    float x2 = convert_float((uchar)39u);
    S1_1 r1 = helper1_1(3u, x2, x1);
    out[i] = (uint)r1.m1;
    out[i + 128] = r1.m2;
    out[i + 256] = x1;
    out[i + 384] = (uint)convert_int_rtn(x2);
    out[i + 512] = (uint)r1.m1;
    out[i + 640] = r1.m2;
  }
}
"""
b1 = buffer size=256 data=95
b2 = buffer size=4096 data=63
b3 = buffer size=512 data=103
set_args k b2,b3,31,1
launch k size=8
read b1 event=e4
read b2
read b3 event=e5
