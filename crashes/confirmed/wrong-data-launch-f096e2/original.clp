clfuzz 1
setting "POCL_DEBUG=all"
setting "POCL_DEVICES=pthread pthread"
setting "POCL_PREGION_VALUE_REMAT=0"
setting "POCL_VECTORIZER_FORCE_VECTOR_WIDTH=16"
setting "POCL_WORK_GROUP_METHOD=loops"
setting "POCL_WORK_GROUP_SPECIALIZATION=0"
k = kernel code="""
typedef union { uchar m1[8]; ushort m2[4]; } U1_2;
kernel void test_2(global uint out[3344], const global uint in[128], U1_2 arg1, uint a, uint b) {
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = b;
    U1_2 s1 = {{(uchar)b, (uchar)((uint)(uchar)i & (uchar)b), 66, convert_uchar_sat((ushort)a)}};
    U1_2 s2 = {{49, s1.m1[b % 8], 115, (uchar)b}};
    out[i] = 133u;
    s2.m1[((uint)s2.m2[1] << in[117]) % 8] = s2.m1[2];
    arg1 = s2;
    out[i + 128] = x1;
    for (uint j1 = 0; j1 < 8; j1++) out[i + 256 + j1 * 128] = (uint)s1.m1[j1];
    for (uint j2 = 0; j2 < 8; j2++) out[i + 1280 + j2 * 128] = (uint)s2.m1[j2];
    for (uint j3 = 0; j3 < 8; j3++) out[i + 2304 + j3 * 128] = (uint)arg1.m1[j3];
  }
}
"""
b1 = buffer size=149 data=105
b2 = buffer size=17000 data=33
b3 = buffer size=512 data=70
set_args k b2,b3,data:136,0,0
launch k size=15,6 offset=65,12 event=e4
read b1 event=e5
read b2
read b3
set_args k b2,b3,_,256,0
launch k size=15,6 offset=65,12
read b2
set_args k b2,b3,data:38,5,1
launch k size=15,6 offset=65,12
read b2
