clfuzz 1
k = kernel options="-cl-opt-disable" code="""
kernel void test_1(global uint out[11536], const global uint in[128]) {
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x1 = in[(i + 48) % 128];
    char e1 = as_char((uchar)(((255u >> (x1 & 5)) ^ -(uint)((x1 >> 6) & 1)) + ((x1 >> 7) & 1)));
    uint x2 = in[(i + 92) % 128];
    char e2 = as_char((uchar)(((255u >> (x2 & 5)) ^ -(uint)((x2 >> 6) & 1)) + ((x2 >> 7) & 1)));
    uint x3 = in[(i + 104) % 128];
    char e3 = as_char((uchar)(((255u >> (x3 & 5)) ^ -(uint)((x3 >> 6) & 1)) + ((x3 >> 7) & 1)));
    uint x4 = in[(i + 17) % 128];
    char e4 = as_char((uchar)(((255u >> (x4 & 5)) ^ -(uint)((x4 >> 6) & 1)) + ((x4 >> 7) & 1)));
    char4 r1 = sub_sat((char4)(e1, e3, e2, e4), (char4)(e2, e3, e2, e3));
    out[i] = (uint)r1.y;
    out[i + 128] = (uint)r1.z;
    out[i + 256] = (uint)r1.y;
    out[i + 384] = (uint)r1.w;
  }
  {
    uint x5 = in[(i + 66) % 128];
    uchar e5 = (uchar)(((x5 >> 24 >> (x5 & 5)) ^ -(uint)((x5 >> 6) & 1)) + ((x5 >> 7) & 1));
    uint x6 = in[(i + 73) % 128];
    uchar e6 = (uchar)(((x6 >> 24 >> (x6 & 7)) ^ -(uint)((x6 >> 6) & 1)) + ((x6 >> 7) & 1));
    uint x7 = in[(i + 44) % 128];
    uchar e7 = (uchar)(((255u >> (x7 & 5)) ^ -(uint)((x7 >> 6) & 1)) + ((x7 >> 7) & 1));
    uchar3 r2 = mad_hi((uchar3)(e5, e5, e7), (uchar3)(e6, e6, e5), (uchar3)(e7, e6, e6));
    out[i + 512] = (uint)r2.z;
    out[i + 640] = (uint)r2.z;
    out[i + 768] = (uint)r2.x;
    out[i + 896] = (uint)r2.x;
  }
  {
    uint x9 = in[(i + 31) % 128];
    short e9 = as_short((ushort)(((65535u >> (x9 & 9)) ^ -(uint)((x9 >> 6) & 1)) + ((x9 >> 7) & 1)));
    uint x10 = in[(i + 70) % 128];
    short e10 = as_short((ushort)(((x10 >> 16 >> (x10 & 9)) ^ -(uint)((x10 >> 6) & 1)) + ((x10 >> 7) & 1)));
    uint x12 = in[(i + 120) % 128];
    short e12 = as_short((ushort)(((65535u >> (x12 & 9)) ^ -(uint)((x12 >> 6) & 1)) + ((x12 >> 7) & 1)));
    uchar16 r3 = convert_uchar16((short16)(e9, e10, e9, e10, e12, e10, e12, e9, e9, e12, e9, e9, e12, e12, e12, e12));
    out[i + 1024] = (uint)r3.sc;
    out[i + 1152] = (uint)r3.sc;
    out[i + 1280] = (uint)r3.sd;
    out[i + 1408] = (uint)r3.sb;
  }
  {
    uint x13 = in[(i + 70) % 128];
    ushort e13 = (ushort)(((x13 >> 16 >> (x13 & 9)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1));
    uint x14 = in[(i + 39) % 128];
    ushort e14 = (ushort)(((65535u >> (x14 & 15)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1));
    ushort r4 = (ushort)((uint)e13 % ((e14 | (ushort)3) ^ (ushort)2));
    out[i + 1536] = (uint)r4;
  }
  {
    uint x17 = in[(i + 58) % 128];
    int e17 = as_int((uint)(((x17 >> 0 >> (x17 & 31)) ^ -(uint)((x17 >> 6) & 1)) + ((x17 >> 7) & 1)));
    uint x18 = in[(i + 15) % 128];
    int e18 = as_int((uint)(((4294967295u >> (x18 & 31)) ^ -(uint)((x18 >> 6) & 1)) + ((x18 >> 7) & 1)));
    uint r5 = abs_diff(e17, e18);
    out[i + 1664] = (uint)r5;
  }
  {
    uint x21 = in[(i + 24) % 128];
    char e21 = as_char((uchar)(((255u >> (x21 & 7)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1)));
    uint x22 = in[(i + 17) % 128];
    char e22 = as_char((uchar)(((x22 >> 24 >> (x22 & 5)) ^ -(uint)((x22 >> 6) & 1)) + ((x22 >> 7) & 1)));
    ushort2 r6 = convert_ushort2((char2)(e21, e22));
    out[i + 1792] = (uint)r6.x;
    out[i + 1920] = (uint)r6.even;
    out[i + 2048] = (uint)r6.x;
    out[i + 2176] = (uint)r6.x;
  }
  {
    uint x25 = in[(i + 2) % 128];
    long e25 = as_long((ulong)(((18446744073709551615UL >> (x25 & 33)) ^ -(ulong)((x25 >> 6) & 1)) + ((x25 >> 7) & 1)));
    uint x26 = in[(i + 13) % 128];
    long e26 = as_long((ulong)((((x26 * 11400714819323198485UL) >> (x26 & 33)) ^ -(ulong)((x26 >> 6) & 1)) + ((x26 >> 7) & 1)));
    uint x27 = in[(i + 32) % 128];
    long e27 = as_long((ulong)(((18446744073709551615UL >> (x27 & 63)) ^ -(ulong)((x27 >> 6) & 1)) + ((x27 >> 7) & 1)));
    uint x28 = in[(i + 12) % 128];
    long e28 = as_long((ulong)((((x28 * 11400714819323198485UL) >> (x28 & 33)) ^ -(ulong)((x28 >> 6) & 1)) + ((x28 >> 7) & 1)));
    long3 r7 = min((long3)(e25, e28, e26), (long3)(e26, e27, e26));
    out[i + 2304] = (uint)(r7.z >> 32);
    out[i + 2432] = (uint)r7.x;
    out[i + 2560] = (uint)(r7.z >> 32);
    out[i + 2688] = (uint)r7.y;
  }
  {
    uint x29 = in[(i + 5) % 128];
    short e29 = as_short((ushort)(((65535u >> (x29 & 9)) ^ -(uint)((x29 >> 6) & 1)) + ((x29 >> 7) & 1)));
    uint x30 = in[(i + 101) % 128];
    short e30 = as_short((ushort)(((65535u >> (x30 & 9)) ^ -(uint)((x30 >> 6) & 1)) + ((x30 >> 7) & 1)));
    uint x31 = in[(i + 106) % 128];
    short e31 = as_short((ushort)(((65535u >> (x31 & 15)) ^ -(uint)((x31 >> 6) & 1)) + ((x31 >> 7) & 1)));
    uint x32 = in[(i + 68) % 128];
    short e32 = as_short((ushort)(((x32 >> 16 >> (x32 & 9)) ^ -(uint)((x32 >> 6) & 1)) + ((x32 >> 7) & 1)));
    short16 r8 = mul_hi((short16)(e29, e29, e31, e29, e30, e29, e32, e31, e31, e31, e31, e29, e29, e30, e31, e29), (short16)(e30, e29, e30, e30, e29, e30, e32, e31, e29, e32, e31, e32, e30, e32, e32, e30));
    out[i + 2816] = (uint)r8.sd;
    out[i + 2944] = (uint)r8.s6;
    out[i + 3072] = (uint)r8.se;
    out[i + 3200] = (uint)r8.sc;
  }
  {
    uint x33 = in[(i + 84) % 128];
    short e33 = as_short((ushort)(((x33 >> 16 >> (x33 & 15)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1)));
    uint x34 = in[(i + 106) % 128];
    short e34 = as_short((ushort)(((x34 >> 16 >> (x34 & 9)) ^ -(uint)((x34 >> 6) & 1)) + ((x34 >> 7) & 1)));
    uint x35 = in[(i + 64) % 128];
    short e35 = as_short((ushort)(((65535u >> (x35 & 9)) ^ -(uint)((x35 >> 6) & 1)) + ((x35 >> 7) & 1)));
    uint x36 = in[(i + 90) % 128];
    short e36 = as_short((ushort)(((65535u >> (x36 & 15)) ^ -(uint)((x36 >> 6) & 1)) + ((x36 >> 7) & 1)));
    short16 r9 = mul_hi((short16)(e33, e33, e34, e36, e33, e34, e36, e33, e36, e33, e35, e35, e36, e34, e34, e35), (short16)(e34, e34, e34, e36, e33, e34, e35, e34, e34, e34, e36, e33, e33, e34, e33, e36));
    out[i + 3328] = (uint)r9.sc;
    out[i + 3456] = (uint)r9.s7;
    out[i + 3584] = (uint)r9.s0;
    out[i + 3712] = (uint)r9.sb;
  }
  {
    uint x37 = in[(i + 104) % 128];
    long e37 = as_long((ulong)(((18446744073709551615UL >> (x37 & 63)) ^ -(ulong)((x37 >> 6) & 1)) + ((x37 >> 7) & 1)));
    uint x38 = in[(i + 39) % 128];
    long e38 = as_long((ulong)(((18446744073709551615UL >> (x38 & 33)) ^ -(ulong)((x38 >> 6) & 1)) + ((x38 >> 7) & 1)));
    int4 r10 = convert_int4_sat((long4)(e37, e37, e38, e37));
    out[i + 3840] = (uint)r10.z;
    out[i + 3968] = (uint)r10.y;
    out[i + 4096] = (uint)r10.x;
    out[i + 4224] = (uint)r10.x;
  }
  {
    uint x41 = in[(i + 101) % 128];
    ulong e41 = (ulong)((((x41 * 11400714819323198485UL) >> (x41 & 33)) ^ -(ulong)((x41 >> 6) & 1)) + ((x41 >> 7) & 1));
    uint x42 = in[(i + 30) % 128];
    ulong e42 = (ulong)(((18446744073709551615UL >> (x42 & 63)) ^ -(ulong)((x42 >> 6) & 1)) + ((x42 >> 7) & 1));
    uint x43 = in[(i + 29) % 128];
    ulong e43 = (ulong)((((x43 * 11400714819323198485UL) >> (x43 & 33)) ^ -(ulong)((x43 >> 6) & 1)) + ((x43 >> 7) & 1));
    uint x44 = in[(i + 112) % 128];
    ulong e44 = (ulong)(((18446744073709551615UL >> (x44 & 33)) ^ -(ulong)((x44 >> 6) & 1)) + ((x44 >> 7) & 1));
    ulong8 r11 = (ulong8)(e41, e43, e42, e44, e44, e44, e41, e41) - (ulong8)(e42, e43, e42, e41, e42, e43, e43, e43);
    out[i + 4352] = (uint)r11.s6;
    out[i + 4480] = (uint)r11.s0;
    out[i + 4608] = (uint)r11.s4;
    out[i + 4736] = (uint)r11.s4;
  }
  {
    uint x45 = in[(i + 30) % 128];
    uchar e45 = (uchar)(((255u >> (x45 & 5)) ^ -(uint)((x45 >> 6) & 1)) + ((x45 >> 7) & 1));
    ushort2 r12 = convert_ushort2_sat((uchar2)(e45, e45));
    out[i + 4864] = (uint)r12.y;
    out[i + 4992] = (uint)r12.hi;
    out[i + 5120] = (uint)r12.x;
    out[i + 5248] = (uint)r12.y;
  }
  {
    uint x49 = in[(i + 26) % 128];
    char e49 = as_char((uchar)(((255u >> (x49 & 5)) ^ -(uint)((x49 >> 6) & 1)) + ((x49 >> 7) & 1)));
    uint x50 = in[(i + 33) % 128];
    char e50 = as_char((uchar)(((255u >> (x50 & 5)) ^ -(uint)((x50 >> 6) & 1)) + ((x50 >> 7) & 1)));
    uint x51 = in[(i + 8) % 128];
    char e51 = as_char((uchar)(((x51 >> 24 >> (x51 & 5)) ^ -(uint)((x51 >> 6) & 1)) + ((x51 >> 7) & 1)));
    uint x52 = in[(i + 56) % 128];
    char e52 = as_char((uchar)(((255u >> (x52 & 5)) ^ -(uint)((x52 >> 6) & 1)) + ((x52 >> 7) & 1)));
    char4 r13 = mad_sat((char4)(e49, e51, e52, e51), (char4)(e50, e49, e52, e50), (char4)(e51, e50, e52, e51));
    out[i + 5376] = (uint)r13.y;
    out[i + 5504] = (uint)r13.w;
    out[i + 5632] = (uint)r13.x;
    out[i + 5760] = (uint)r13.w;
  }
  {
    uint x53 = in[(i + 2) % 128];
    long e53 = as_long((ulong)(((18446744073709551615UL >> (x53 & 33)) ^ -(ulong)((x53 >> 6) & 1)) + ((x53 >> 7) & 1)));
    uint x54 = in[(i + 91) % 128];
    long e54 = as_long((ulong)(((18446744073709551615UL >> (x54 & 63)) ^ -(ulong)((x54 >> 6) & 1)) + ((x54 >> 7) & 1)));
    uint x55 = in[(i + 53) % 128];
    long e55 = as_long((ulong)((((x55 * 11400714819323198485UL) >> (x55 & 33)) ^ -(ulong)((x55 >> 6) & 1)) + ((x55 >> 7) & 1)));
    uint x56 = in[(i + 17) % 128];
    long e56 = as_long((ulong)(((18446744073709551615UL >> (x56 & 33)) ^ -(ulong)((x56 >> 6) & 1)) + ((x56 >> 7) & 1)));
    long16 r14 = popcount((long16)(e53, e54, e56, e53, e56, e53, e55, e53, e55, e55, e56, e53, e56, e54, e54, e56));
    out[i + 5888] = (uint)(r14.s5 >> 32);
    out[i + 6016] = (uint)r14.s7;
    out[i + 6144] = (uint)(r14.s9 >> 32);
    out[i + 6272] = (uint)r14.s4;
  }
  {
    uint x57 = in[(i + 36) % 128];
    uint e57 = (uint)(((4294967295u >> (x57 & 17)) ^ -(uint)((x57 >> 6) & 1)) + ((x57 >> 7) & 1));
    uint x59 = in[(i + 72) % 128];
    uint e59 = (uint)(((x59 >> 0 >> (x59 & 17)) ^ -(uint)((x59 >> 6) & 1)) + ((x59 >> 7) & 1));
    uint4 r15 = convert_uint4_sat((uint4)(e57, e57, e59, e57));
    out[i + 6400] = r15.y;
    out[i + 6528] = r15.y;
    out[i + 6656] = r15.x;
    out[i + 6784] = r15.w;
  }
  {
    uint x61 = in[(i + 107) % 128];
    ulong e61 = (ulong)(((18446744073709551615UL >> (x61 & 63)) ^ -(ulong)((x61 >> 6) & 1)) + ((x61 >> 7) & 1));
    uint x62 = in[(i + 11) % 128];
    ulong e62 = (ulong)((((x62 * 11400714819323198485UL) >> (x62 & 63)) ^ -(ulong)((x62 >> 6) & 1)) + ((x62 >> 7) & 1));
    uint x64 = in[(i + 50) % 128];
    ulong e64 = (ulong)((((x64 * 11400714819323198485UL) >> (x64 & 63)) ^ -(ulong)((x64 >> 6) & 1)) + ((x64 >> 7) & 1));
    ulong3 r16 = rhadd((ulong3)(e61, e62, e64), (ulong3)(e62, e61, e64));
    out[i + 6912] = (uint)(r16.z >> 32);
    out[i + 7040] = (uint)r16.z;
    out[i + 7168] = (uint)(r16.x >> 32);
    out[i + 7296] = (uint)r16.z;
  }
  {
    uint x65 = in[(i + 66) % 128];
    ushort e65 = (ushort)(((65535u >> (x65 & 9)) ^ -(uint)((x65 >> 6) & 1)) + ((x65 >> 7) & 1));
    uint x66 = in[(i + 116) % 128];
    ushort e66 = (ushort)(((65535u >> (x66 & 9)) ^ -(uint)((x66 >> 6) & 1)) + ((x66 >> 7) & 1));
    short2 r17 = convert_short2_sat((ushort2)(e65, e66));
    out[i + 7424] = (uint)r17.x;
    out[i + 7552] = (uint)r17.y;
    out[i + 7680] = (uint)r17.x;
    out[i + 7808] = (uint)r17.even;
  }
  {
    uint x69 = in[(i + 10) % 128];
    int e69 = as_int((uint)(((4294967295u >> (x69 & 31)) ^ -(uint)((x69 >> 6) & 1)) + ((x69 >> 7) & 1)));
    uint x70 = in[(i + 17) % 128];
    int e70 = as_int((uint)(((4294967295u >> (x70 & 31)) ^ -(uint)((x70 >> 6) & 1)) + ((x70 >> 7) & 1)));
    uint x71 = in[(i + 92) % 128];
    int e71 = as_int((uint)(((4294967295u >> (x71 & 31)) ^ -(uint)((x71 >> 6) & 1)) + ((x71 >> 7) & 1)));
    uint x72 = in[(i + 73) % 128];
    int e72 = as_int((uint)(((x72 >> 0 >> (x72 & 17)) ^ -(uint)((x72 >> 6) & 1)) + ((x72 >> 7) & 1)));
    int8 r18 = (int8)(e69, e70, e70, e70, e69, e69, e70, e70) >= (int8)(e70, e69, e69, e70, e71, e72, e69, e72);
    out[i + 7936] = (uint)r18.s6;
    out[i + 8064] = (uint)r18.s4;
    out[i + 8192] = (uint)r18.s7;
    out[i + 8320] = (uint)r18.s4;
  }
  {
    uint x73 = in[(i + 105) % 128];
    short e73 = as_short((ushort)(((65535u >> (x73 & 9)) ^ -(uint)((x73 >> 6) & 1)) + ((x73 >> 7) & 1)));
    uint x75 = in[(i + 73) % 128];
    short e75 = as_short((ushort)(((65535u >> (x75 & 9)) ^ -(uint)((x75 >> 6) & 1)) + ((x75 >> 7) & 1)));
    short3 r19 = convert_short3_sat((short3)(e73, e75, e75));
    out[i + 8448] = (uint)r19.y;
    out[i + 8576] = (uint)r19.z;
    out[i + 8704] = (uint)r19.x;
    out[i + 8832] = (uint)r19.y;
  }
  {
    uint x77 = in[(i + 8) % 128];
    char e77 = as_char((uchar)(((255u >> (x77 & 7)) ^ -(uint)((x77 >> 6) & 1)) + ((x77 >> 7) & 1)));
    uint x78 = in[(i + 104) % 128];
    char e78 = as_char((uchar)(((255u >> (x78 & 7)) ^ -(uint)((x78 >> 6) & 1)) + ((x78 >> 7) & 1)));
    uint x79 = in[(i + 19) % 128];
    char e79 = as_char((uchar)(((255u >> (x79 & 7)) ^ -(uint)((x79 >> 6) & 1)) + ((x79 >> 7) & 1)));
    uint x80 = in[(i + 37) % 128];
    char e80 = as_char((uchar)(((255u >> (x80 & 5)) ^ -(uint)((x80 >> 6) & 1)) + ((x80 >> 7) & 1)));
    char8 r20 = bitselect((char8)(e77, e79, e78, e79, e80, e80, e77, e77), (char8)(e78, e80, e78, e80, e78, e78, e79, e80), (char8)(e79, e80, e77, e79, e79, e80, e80, e77));
    out[i + 8960] = (uint)r20.s1;
    out[i + 9088] = (uint)r20.s2;
    out[i + 9216] = (uint)r20.s0;
    out[i + 9344] = (uint)r20.s2;
  }
  {
    uint x81 = in[(i + 104) % 128];
    uint e81 = (uint)(((4294967295u >> (x81 & 17)) ^ -(uint)((x81 >> 6) & 1)) + ((x81 >> 7) & 1));
    uint x82 = in[(i + 51) % 128];
    uint e82 = (uint)(((x82 >> 0 >> (x82 & 31)) ^ -(uint)((x82 >> 6) & 1)) + ((x82 >> 7) & 1));
    uint x83 = in[(i + 56) % 128];
    uint e83 = (uint)(((x83 >> 0 >> (x83 & 17)) ^ -(uint)((x83 >> 6) & 1)) + ((x83 >> 7) & 1));
    uint x84 = in[(i + 103) % 128];
    uint e84 = (uint)(((x84 >> 0 >> (x84 & 17)) ^ -(uint)((x84 >> 6) & 1)) + ((x84 >> 7) & 1));
    uint16 r21 = rhadd((uint16)(e81, e82, e81, e84, e84, e81, e84, e84, e83, e83, e83, e84, e82, e82, e83, e84), (uint16)(e82, e81, e81, e81, e83, e82, e81, e82, e82, e81, e84, e84, e82, e83, e83, e84));
    out[i + 9472] = r21.s1;
    out[i + 9600] = r21.s0;
    out[i + 9728] = r21.s9;
    out[i + 9856] = r21.s8;
  }
  {
    uint x85 = in[(i + 110) % 128];
    uchar e85 = (uchar)(((x85 >> 24 >> (x85 & 7)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1));
    uint x86 = in[(i + 70) % 128];
    uchar e86 = (uchar)(((x86 >> 24 >> (x86 & 5)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1));
    uint x87 = in[(i + 99) % 128];
    uchar e87 = (uchar)(((255u >> (x87 & 5)) ^ -(uint)((x87 >> 6) & 1)) + ((x87 >> 7) & 1));
    uint x88 = in[(i + 58) % 128];
    uchar e88 = (uchar)(((x88 >> 24 >> (x88 & 5)) ^ -(uint)((x88 >> 6) & 1)) + ((x88 >> 7) & 1));
    uchar4 r22 = sub_sat((uchar4)(e85, e85, e87, e87), (uchar4)(e86, e87, e88, e87));
    out[i + 9984] = (uint)r22.x;
    out[i + 10112] = (uint)r22.w;
    out[i + 10240] = (uint)r22.x;
    out[i + 10368] = (uint)r22.x;
  }
  {
    uint x89 = in[(i + 15) % 128];
    long e89 = as_long((ulong)(((18446744073709551615UL >> (x89 & 63)) ^ -(ulong)((x89 >> 6) & 1)) + ((x89 >> 7) & 1)));
    uint x90 = in[(i + 112) % 128];
    long e90 = as_long((ulong)(((18446744073709551615UL >> (x90 & 63)) ^ -(ulong)((x90 >> 6) & 1)) + ((x90 >> 7) & 1)));
    uint x91 = in[(i + 120) % 128];
    long e91 = as_long((ulong)((((x91 * 11400714819323198485UL) >> (x91 & 33)) ^ -(ulong)((x91 >> 6) & 1)) + ((x91 >> 7) & 1)));
    uint x92 = in[(i + 90) % 128];
    long e92 = as_long((ulong)(((18446744073709551615UL >> (x92 & 33)) ^ -(ulong)((x92 >> 6) & 1)) + ((x92 >> 7) & 1)));
    long3 r23 = mad_sat((long3)(e89, e89, e92), (long3)(e90, e91, e92), (long3)(e91, e92, e92));
    out[i + 10496] = (uint)(r23.y >> 32);
    out[i + 10624] = (uint)r23.z;
    out[i + 10752] = (uint)r23.x;
    out[i + 10880] = (uint)(r23.y >> 32);
  }
  {
    uint x93 = in[(i + 72) % 128];
    long e93 = as_long((ulong)(((18446744073709551615UL >> (x93 & 33)) ^ -(ulong)((x93 >> 6) & 1)) + ((x93 >> 7) & 1)));
    uint x94 = in[(i + 102) % 128];
    long e94 = as_long((ulong)((((x94 * 11400714819323198485UL) >> (x94 & 63)) ^ -(ulong)((x94 >> 6) & 1)) + ((x94 >> 7) & 1)));
    uint x95 = in[(i + 36) % 128];
    long e95 = as_long((ulong)(((18446744073709551615UL >> (x95 & 33)) ^ -(ulong)((x95 >> 6) & 1)) + ((x95 >> 7) & 1)));
    uint x96 = in[(i + 38) % 128];
    long e96 = as_long((ulong)(((18446744073709551615UL >> (x96 & 33)) ^ -(ulong)((x96 >> 6) & 1)) + ((x96 >> 7) & 1)));
    short16 r24 = convert_short16_sat((long16)(e93, e94, e95, e94, e93, e93, e96, e95, e93, e94, e95, e93, e93, e93, e96, e94));
    out[i + 11008] = (uint)r24.s8;
    out[i + 11136] = (uint)r24.sc;
    out[i + 11264] = (uint)r24.s9;
    out[i + 11392] = (uint)r24.sd;
  }
}
"""
b1 = buffer size=1294 data=233
b2 = buffer size=46144 data=169
set_args k b2,b1
launch k size=16 local=16
read b1
read b2
