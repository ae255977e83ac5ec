clfuzz 1
setting "CL_CONFIG_CPU_RT_LOOP_UNROLL_FACTOR=3"
setting "CL_CONFIG_CPU_VECTORIZER_MODE=4"
k = kernel options="-cl-std=CL2.0 -cl-fast-relaxed-math" code="""
typedef struct { ushort m5; } S3_8;
typedef struct { uint16 m6; ulong m7; S3_8 m8; uint4 m9; } S4_8;
kernel void test_8(global uint out[13200], const global uint in[128], uint a, uint b) {
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x14 = in[(uint)(abs((long4)(as_long((ulong)0u * 11400714819323198485UL), as_long((ulong)b * 11400714819323198485UL), as_long((ulong)i * 11400714819323198485UL), as_long((ulong)i * 11400714819323198485UL))).x >> 32) % 128];
    S4_8 s3 = {convert_uint16((short16)((short8)((short4)(as_short((ushort)a), as_short((ushort)i), as_short((ushort)i), as_short((ushort)i)), (short4)(as_short((ushort)0u))), (short8)(as_short((ushort)a)))), 66, {69}, convert_uint4((int4)(as_int((uint)b), as_int((uint)a), as_int((uint)2951252175u), as_int((uint)b)))};
    S4_8 *p5 = &s3;
    out[i + 10112] = clamp((uint)max(as_long((ulong)x14 * 11400714819323198485UL), as_long((ulong)x14 * 11400714819323198485UL)), (uint)62, (uint)69);
    out[i + 10240] = i == 0 ? ((uint4)(x14) / (uint4)(83)).z : in[s3.m9.y % 128] / ((p5->m9.x & (uint)63) + (uint)1);
    if (i == 0) printf("line1 %5v2hu %v3hld %v4hlu\n", convert_ushort2_sat((short2)(as_short((ushort)i), as_short((ushort)(uint)(p5->m7 >> 32)))), convert_int3_sat((short3)(as_short((ushort)i), as_short((ushort)i), as_short((ushort)in[60]))), (uint4)(x14, s3.m9.y, x14, a) + (uint4)(i, i, 1u, 32769u));
    const global uint *table3[4] = {&in[4], in + 35, &in[120], &in[121]};
    out[i + 10368] = *table3[(x14 & *table3[x14 % 4]) % 4];
    if (i != 1) out[i + 10496] = (uint)convert_long_sat(rotate(as_short((ushort)a), as_short((ushort)x14)));
    p5->m9 = s3.m9;
    out[i + 10624] = x14;
    out[i + 10752] = s3.m6.s2;
    out[i + 10880] = s3.m6.sb;
    out[i + 11008] = (uint)(s3.m7 >> 32);
    out[i + 11136] = (uint)s3.m8.m5;
    out[i + 11264] = s3.m9.y;
    out[i + 11392] = s3.m9.w;
    out[i + 11520] = p5->m6.s4;
    out[i + 11648] = p5->m6.sc;
    out[i + 11776] = (uint)(p5->m7 >> 32);
    out[i + 11904] = (uint)p5->m8.m5;
    out[i + 12032] = p5->m9.w;
    out[i + 12160] = p5->m9.x;
  }
}
"""
b1 = buffer size=17000 data=208
b2 = buffer size=52800 data=168
set_args k b2,b1,1,4
launch k size=4 local=5
read b1
read b2 event=e3
set_args k b2,b1,0,65
launch k size=4 local=5
read b2
set_args k b2,b1,1,224
launch k size=4 local=5 event=e4
read b2
