clfuzz 1
k = kernel code="""
kernel void test_1(global uint out[10128], const global uint in[128]) {
  uint i = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + (get_global_id(1) - get_global_offset(1))) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = in[(i + 80) % 128];
    short e1 = as_short((ushort)(((65535u >> (x1 & 9)) ^ -(uint)((x1 >> 6) & 1)) + ((x1 >> 7) & 1)));
    uint x2 = in[(i + 127) % 128];
    short e2 = as_short((ushort)(((65535u >> (x2 & 15)) ^ -(uint)((x2 >> 6) & 1)) + ((x2 >> 7) & 1)));
    uint x3 = in[(i + 109) % 128];
    short e3 = as_short((ushort)(((x3 >> 16 >> (x3 & 9)) ^ -(uint)((x3 >> 6) & 1)) + ((x3 >> 7) & 1)));
    uint x4 = in[(i + 61) % 128];
    short e4 = as_short((ushort)(((65535u >> (x4 & 9)) ^ -(uint)((x4 >> 6) & 1)) + ((x4 >> 7) & 1)));
    short4 r1 = select((short4)(e1, e3, e2, e4), (short4)(e2, e4, e4, e1), (short4)(e3, e4, e2, e4));
    out[i] = (uint)r1.w;
    out[i + 128] = (uint)r1.w;
    out[i + 256] = (uint)r1.w;
    out[i + 384] = (uint)r1.w;
  }
  {
    uint x5 = in[(i + 126) % 128];
    char e5 = as_char((uchar)(((255u >> (x5 & 5)) ^ -(uint)((x5 >> 6) & 1)) + ((x5 >> 7) & 1)));
    uint x6 = in[(i + 55) % 128];
    char e6 = as_char((uchar)(((255u >> (x6 & 5)) ^ -(uint)((x6 >> 6) & 1)) + ((x6 >> 7) & 1)));
    long2 r2 = convert_long2_sat((char2)(e5, e6));
    out[i + 512] = (uint)(r2.y >> 32);
    out[i + 640] = (uint)(r2.y >> 32);
    out[i + 768] = (uint)(r2.y >> 32);
    out[i + 896] = (uint)r2.y;
  }
  {
    uint x9 = in[(i + 74) % 128];
    ulong e9 = (ulong)(((18446744073709551615UL >> (x9 & 33)) ^ -(ulong)((x9 >> 6) & 1)) + ((x9 >> 7) & 1));
    uint x10 = in[(i + 109) % 128];
    ulong e10 = (ulong)((((x10 * 11400714819323198485UL) >> (x10 & 63)) ^ -(ulong)((x10 >> 6) & 1)) + ((x10 >> 7) & 1));
    uint x11 = in[(i + 75) % 128];
    ulong e11 = (ulong)((((x11 * 11400714819323198485UL) >> (x11 & 63)) ^ -(ulong)((x11 >> 6) & 1)) + ((x11 >> 7) & 1));
    ulong r3 = clamp(e9, min(e10, e11), e11);
    out[i + 1024] = (uint)r3;
    out[i + 1152] = (uint)(r3 >> 32);
  }
  {
    uint x13 = in[(i + 37) % 128];
    char e13 = as_char((uchar)(((255u >> (x13 & 5)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1)));
    uint x14 = in[(i + 81) % 128];
    char e14 = as_char((uchar)(((255u >> (x14 & 7)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1)));
    uint x15 = in[(i + 14) % 128];
    char e15 = as_char((uchar)(((255u >> (x15 & 7)) ^ -(uint)((x15 >> 6) & 1)) + ((x15 >> 7) & 1)));
    uint x16 = in[(i + 1) % 128];
    char e16 = as_char((uchar)(((255u >> (x16 & 7)) ^ -(uint)((x16 >> 6) & 1)) + ((x16 >> 7) & 1)));
    char16 r4 = bitselect((char16)(e13, e15, e15, e15, e16, e14, e15, e15, e15, e14, e13, e16, e14, e16, e16, e16), (char16)(e14, e14, e16, e14, e14, e15, e15, e15, e15, e14, e15, e14, e15, e13, e13, e16), (char16)(e15, e13, e14, e13, e16, e14, e13, e14, e16, e16, e13, e16, e13, e14, e15, e16));
    out[i + 1280] = (uint)r4.s4;
    out[i + 1408] = (uint)r4.sb;
    out[i + 1536] = (uint)r4.se;
    out[i + 1664] = (uint)r4.s9;
  }
  {
    uint x17 = in[(i + 55) % 128];
    uchar e17 = (uchar)(((255u >> (x17 & 7)) ^ -(uint)((x17 >> 6) & 1)) + ((x17 >> 7) & 1));
    uint x18 = in[(i + 13) % 128];
    uchar e18 = (uchar)(((255u >> (x18 & 5)) ^ -(uint)((x18 >> 6) & 1)) + ((x18 >> 7) & 1));
    uint x19 = in[(i + 118) % 128];
    uchar e19 = (uchar)(((255u >> (x19 & 5)) ^ -(uint)((x19 >> 6) & 1)) + ((x19 >> 7) & 1));
    uint x20 = in[(i + 98) % 128];
    uchar e20 = (uchar)(((x20 >> 24 >> (x20 & 7)) ^ -(uint)((x20 >> 6) & 1)) + ((x20 >> 7) & 1));
    long8 r5 = convert_long8_sat((uchar8)(e17, e19, e19, e17, e19, e18, e17, e20));
    out[i + 1792] = (uint)r5.s3;
    out[i + 1920] = (uint)(r5.s0 >> 32);
    out[i + 2048] = (uint)(r5.s1 >> 32);
    out[i + 2176] = (uint)r5.s1;
  }
  {
    uint x21 = in[(i + 11) % 128];
    ushort e21 = (ushort)(((65535u >> (x21 & 15)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1));
    uint x22 = in[(i + 67) % 128];
    ushort e22 = (ushort)(((x22 >> 16 >> (x22 & 9)) ^ -(uint)((x22 >> 6) & 1)) + ((x22 >> 7) & 1));
    uint x23 = in[(i + 106) % 128];
    ushort e23 = (ushort)(((x23 >> 16 >> (x23 & 9)) ^ -(uint)((x23 >> 6) & 1)) + ((x23 >> 7) & 1));
    uint x24 = in[(i + 67) % 128];
    ushort e24 = (ushort)(((65535u >> (x24 & 9)) ^ -(uint)((x24 >> 6) & 1)) + ((x24 >> 7) & 1));
    ushort8 r6 = select((ushort8)(e21, e21, e21, e22, e24, e21, e24, e23), (ushort8)(e22, e23, e22, e21, e23, e22, e23, e21), (ushort8)(e23, e21, e21, e22, e21, e23, e22, e22));
    out[i + 2304] = (uint)r6.s3;
    out[i + 2432] = (uint)r6.s0;
    out[i + 2560] = (uint)r6.s4;
    out[i + 2688] = (uint)r6.s6;
  }
  {
    uint x25 = in[(i + 107) % 128];
    ulong e25 = (ulong)(((18446744073709551615UL >> (x25 & 33)) ^ -(ulong)((x25 >> 6) & 1)) + ((x25 >> 7) & 1));
    uint x26 = in[(i + 51) % 128];
    ulong e26 = (ulong)(((18446744073709551615UL >> (x26 & 33)) ^ -(ulong)((x26 >> 6) & 1)) + ((x26 >> 7) & 1));
    uint x27 = in[(i + 63) % 128];
    ulong e27 = (ulong)(((18446744073709551615UL >> (x27 & 63)) ^ -(ulong)((x27 >> 6) & 1)) + ((x27 >> 7) & 1));
    uint x28 = in[(i + 97) % 128];
    ulong e28 = (ulong)(((18446744073709551615UL >> (x28 & 33)) ^ -(ulong)((x28 >> 6) & 1)) + ((x28 >> 7) & 1));
    uint16 r7 = convert_uint16_sat((ulong16)(e25, e27, e27, e28, e25, e25, e27, e27, e25, e28, e28, e27, e26, e25, e25, e28));
    out[i + 2816] = r7.s3;
    out[i + 2944] = r7.sa;
    out[i + 3072] = r7.s3;
    out[i + 3200] = r7.sc;
  }
  {
    uint x29 = in[(i + 111) % 128];
    ulong e29 = (ulong)(((18446744073709551615UL >> (x29 & 33)) ^ -(ulong)((x29 >> 6) & 1)) + ((x29 >> 7) & 1));
    uint x30 = in[(i + 92) % 128];
    ulong e30 = (ulong)((((x30 * 11400714819323198485UL) >> (x30 & 33)) ^ -(ulong)((x30 >> 6) & 1)) + ((x30 >> 7) & 1));
    uint x31 = in[(i + 108) % 128];
    ulong e31 = (ulong)((((x31 * 11400714819323198485UL) >> (x31 & 33)) ^ -(ulong)((x31 >> 6) & 1)) + ((x31 >> 7) & 1));
    ulong4 r8 = clz((ulong4)(e29, e31, e30, e29));
    out[i + 3328] = (uint)(r8.y >> 32);
    out[i + 3456] = (uint)r8.z;
    out[i + 3584] = (uint)(r8.w >> 32);
    out[i + 3712] = (uint)r8.x;
  }
  {
    uint x33 = in[(i + 38) % 128];
    uchar e33 = (uchar)(((255u >> (x33 & 7)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1));
    uint x34 = in[(i + 58) % 128];
    uchar e34 = (uchar)(((x34 >> 24 >> (x34 & 5)) ^ -(uint)((x34 >> 6) & 1)) + ((x34 >> 7) & 1));
    uchar3 r9 = abs((uchar3)(e33, e34, e33));
    out[i + 3840] = (uint)r9.z;
    out[i + 3968] = (uint)r9.z;
    out[i + 4096] = (uint)r9.z;
    out[i + 4224] = (uint)r9.x;
  }
  {
    uint x37 = in[(i + 47) % 128];
    uint e37 = (uint)(((4294967295u >> (x37 & 17)) ^ -(uint)((x37 >> 6) & 1)) + ((x37 >> 7) & 1));
    uint x38 = in[(i + 67) % 128];
    uint e38 = (uint)(((4294967295u >> (x38 & 17)) ^ -(uint)((x38 >> 6) & 1)) + ((x38 >> 7) & 1));
    long4 r10 = convert_long4_sat((uint4)(e37, e38, e37, e37));
    out[i + 4352] = (uint)r10.z;
    out[i + 4480] = (uint)r10.y;
    out[i + 4608] = (uint)(r10.x >> 32);
    out[i + 4736] = (uint)r10.w;
  }
  {
    uint x41 = in[(i + 46) % 128];
    uchar e41 = (uchar)(((x41 >> 24 >> (x41 & 5)) ^ -(uint)((x41 >> 6) & 1)) + ((x41 >> 7) & 1));
    uchar r11 = convert_uchar_sat(e41);
    out[i + 4864] = (uint)r11;
  }
  {
    uint x45 = in[(i + 24) % 128];
    int e45 = as_int((uint)(((4294967295u >> (x45 & 17)) ^ -(uint)((x45 >> 6) & 1)) + ((x45 >> 7) & 1)));
    uint x46 = in[(i + 94) % 128];
    int e46 = as_int((uint)(((x46 >> 0 >> (x46 & 17)) ^ -(uint)((x46 >> 6) & 1)) + ((x46 >> 7) & 1)));
    uint x47 = in[(i + 61) % 128];
    int e47 = as_int((uint)(((4294967295u >> (x47 & 17)) ^ -(uint)((x47 >> 6) & 1)) + ((x47 >> 7) & 1)));
    uint x48 = in[(i + 125) % 128];
    int e48 = as_int((uint)(((4294967295u >> (x48 & 17)) ^ -(uint)((x48 >> 6) & 1)) + ((x48 >> 7) & 1)));
    int16 r12 = mul_hi((int16)(e45, e46, e48, e45, e47, e45, e47, e46, e47, e46, e48, e48, e45, e47, e45, e48), (int16)(e46, e48, e48, e47, e48, e45, e46, e48, e47, e46, e48, e47, e45, e48, e47, e47));
    out[i + 4992] = (uint)r12.s1;
    out[i + 5120] = (uint)r12.s8;
    out[i + 5248] = (uint)r12.s9;
    out[i + 5376] = (uint)r12.se;
  }
  {
    uint x49 = in[(i + 111) % 128];
    char e49 = as_char((uchar)(((x49 >> 24 >> (x49 & 5)) ^ -(uint)((x49 >> 6) & 1)) + ((x49 >> 7) & 1)));
    uint x50 = in[(i + 103) % 128];
    char e50 = as_char((uchar)(((x50 >> 24 >> (x50 & 5)) ^ -(uint)((x50 >> 6) & 1)) + ((x50 >> 7) & 1)));
    uint x51 = in[(i + 41) % 128];
    char e51 = as_char((uchar)(((x51 >> 24 >> (x51 & 5)) ^ -(uint)((x51 >> 6) & 1)) + ((x51 >> 7) & 1)));
    uint x52 = in[(i + 60) % 128];
    char e52 = as_char((uchar)(((255u >> (x52 & 5)) ^ -(uint)((x52 >> 6) & 1)) + ((x52 >> 7) & 1)));
    char8 r13 = clz((char8)(e49, e49, e51, e52, e50, e50, e52, e52));
    out[i + 5504] = (uint)r13.s7;
    out[i + 5632] = (uint)r13.s3;
    out[i + 5760] = (uint)r13.s1;
    out[i + 5888] = (uint)r13.s4;
  }
  {
    uint x53 = in[(i + 124) % 128];
    uchar e53 = (uchar)(((255u >> (x53 & 5)) ^ -(uint)((x53 >> 6) & 1)) + ((x53 >> 7) & 1));
    short2 r14 = convert_short2_sat((uchar2)(e53, e53));
    out[i + 6016] = (uint)r14.y;
    out[i + 6144] = (uint)r14.y;
    out[i + 6272] = (uint)r14.hi;
    out[i + 6400] = (uint)r14.lo;
  }
  {
    uint x57 = in[(i + 85) % 128];
    long e57 = as_long((ulong)(((18446744073709551615UL >> (x57 & 33)) ^ -(ulong)((x57 >> 6) & 1)) + ((x57 >> 7) & 1)));
    uint x58 = in[(i + 1) % 128];
    long e58 = as_long((ulong)((((x58 * 11400714819323198485UL) >> (x58 & 33)) ^ -(ulong)((x58 >> 6) & 1)) + ((x58 >> 7) & 1)));
    uint x59 = in[(i + 7) % 128];
    long e59 = as_long((ulong)((((x59 * 11400714819323198485UL) >> (x59 & 63)) ^ -(ulong)((x59 >> 6) & 1)) + ((x59 >> 7) & 1)));
    uint x60 = in[(i + 8) % 128];
    long e60 = as_long((ulong)(((18446744073709551615UL >> (x60 & 33)) ^ -(ulong)((x60 >> 6) & 1)) + ((x60 >> 7) & 1)));
    long4 r15 = sub_sat((long4)(e57, e59, e59, e58), (long4)(e58, e60, e60, e58));
    out[i + 6528] = (uint)(r15.y >> 32);
    out[i + 6656] = (uint)r15.y;
    out[i + 6784] = (uint)r15.y;
    out[i + 6912] = (uint)(r15.x >> 32);
  }
  {
    uint x61 = in[(i + 114) % 128];
    uint e61 = (uint)(((4294967295u >> (x61 & 17)) ^ -(uint)((x61 >> 6) & 1)) + ((x61 >> 7) & 1));
    uint x62 = in[(i + 29) % 128];
    uint e62 = (uint)(((4294967295u >> (x62 & 17)) ^ -(uint)((x62 >> 6) & 1)) + ((x62 >> 7) & 1));
    uint x63 = in[(i + 59) % 128];
    uint e63 = (uint)(((x63 >> 0 >> (x63 & 17)) ^ -(uint)((x63 >> 6) & 1)) + ((x63 >> 7) & 1));
    uint x64 = in[(i + 118) % 128];
    uint e64 = (uint)(((4294967295u >> (x64 & 17)) ^ -(uint)((x64 >> 6) & 1)) + ((x64 >> 7) & 1));
    uint16 r16 = mad_sat((uint16)(e61, e64, e61, e62, e63, e62, e62, e64, e64, e63, e64, e61, e61, e63, e63, e61), (uint16)(e62, e62, e63, e62, e61, e63, e63, e63, e61, e62, e61, e63, e61, e62, e64, e62), (uint16)(e63, e62, e63, e64, e62, e63, e64, e61, e63, e62, e62, e63, e64, e61, e62, e64));
    out[i + 7040] = r16.sa;
    out[i + 7168] = r16.s7;
    out[i + 7296] = r16.sc;
    out[i + 7424] = r16.s2;
  }
  {
    uint x65 = in[(i + 19) % 128];
    int e65 = as_int((uint)(((4294967295u >> (x65 & 17)) ^ -(uint)((x65 >> 6) & 1)) + ((x65 >> 7) & 1)));
    uint x66 = in[(i + 48) % 128];
    int e66 = as_int((uint)(((4294967295u >> (x66 & 31)) ^ -(uint)((x66 >> 6) & 1)) + ((x66 >> 7) & 1)));
    int2 r17 = min((int2)(e65, e65), (int2)(e66, e66));
    out[i + 7552] = (uint)r17.hi;
    out[i + 7680] = (uint)r17.odd;
    out[i + 7808] = (uint)r17.lo;
    out[i + 7936] = (uint)r17.y;
  }
  {
    uint x69 = in[(i + 57) % 128];
    ushort e69 = (ushort)(((x69 >> 16 >> (x69 & 9)) ^ -(uint)((x69 >> 6) & 1)) + ((x69 >> 7) & 1));
    uint x70 = in[(i + 6) % 128];
    ushort e70 = (ushort)(((x70 >> 16 >> (x70 & 9)) ^ -(uint)((x70 >> 6) & 1)) + ((x70 >> 7) & 1));
    uint x71 = in[(i + 77) % 128];
    ushort e71 = (ushort)(((x71 >> 16 >> (x71 & 9)) ^ -(uint)((x71 >> 6) & 1)) + ((x71 >> 7) & 1));
    uint x72 = in[(i + 44) % 128];
    ushort e72 = (ushort)(((65535u >> (x72 & 9)) ^ -(uint)((x72 >> 6) & 1)) + ((x72 >> 7) & 1));
    ushort2 r18 = select((ushort2)(e69, e70), (ushort2)(e70, e71), (ushort2)(e71, e72));
    out[i + 8064] = (uint)r18.y;
    out[i + 8192] = (uint)r18.x;
    out[i + 8320] = (uint)r18.y;
    out[i + 8448] = (uint)r18.y;
  }
  {
    uint x73 = in[(i + 3) % 128];
    int e73 = as_int((uint)(((4294967295u >> (x73 & 17)) ^ -(uint)((x73 >> 6) & 1)) + ((x73 >> 7) & 1)));
    uint x74 = in[(i + 56) % 128];
    int e74 = as_int((uint)(((x74 >> 0 >> (x74 & 17)) ^ -(uint)((x74 >> 6) & 1)) + ((x74 >> 7) & 1)));
    uint x75 = in[(i + 55) % 128];
    int e75 = as_int((uint)(((x75 >> 0 >> (x75 & 31)) ^ -(uint)((x75 >> 6) & 1)) + ((x75 >> 7) & 1)));
    int r19 = select(e73, e74, e75);
    out[i + 8576] = (uint)r19;
  }
  {
    uint x77 = in[(i + 115) % 128];
    ushort e77 = (ushort)(((65535u >> (x77 & 9)) ^ -(uint)((x77 >> 6) & 1)) + ((x77 >> 7) & 1));
    ushort r20 = popcount(e77);
    out[i + 8704] = (uint)r20;
  }
  {
    uint x81 = in[(i + 112) % 128];
    int e81 = as_int((uint)(((x81 >> 0 >> (x81 & 17)) ^ -(uint)((x81 >> 6) & 1)) + ((x81 >> 7) & 1)));
    uchar r21 = convert_uchar_sat(e81);
    out[i + 8832] = (uint)r21;
  }
  {
    uint x85 = in[(i + 57) % 128];
    uchar e85 = (uchar)(((x85 >> 24 >> (x85 & 5)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1));
    uint x86 = in[(i + 126) % 128];
    uchar e86 = (uchar)(((x86 >> 24 >> (x86 & 7)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1));
    uchar r22 = (uchar)((uint)e85 * e86);
    out[i + 8960] = (uint)r22;
  }
  {
    uint x89 = in[(i + 5) % 128];
    ulong e89 = (ulong)(((18446744073709551615UL >> (x89 & 33)) ^ -(ulong)((x89 >> 6) & 1)) + ((x89 >> 7) & 1));
    uint x90 = in[(i + 80) % 128];
    ulong e90 = (ulong)(((18446744073709551615UL >> (x90 & 33)) ^ -(ulong)((x90 >> 6) & 1)) + ((x90 >> 7) & 1));
    uint x91 = in[(i + 121) % 128];
    ulong e91 = (ulong)((((x91 * 11400714819323198485UL) >> (x91 & 33)) ^ -(ulong)((x91 >> 6) & 1)) + ((x91 >> 7) & 1));
    ulong4 r23 = rotate((ulong4)(e89, e91, e90, e90), (ulong4)(e90, e89, e90, e89));
    out[i + 9088] = (uint)r23.w;
    out[i + 9216] = (uint)(r23.z >> 32);
    out[i + 9344] = (uint)r23.z;
    out[i + 9472] = (uint)r23.w;
  }
  {
    uint x93 = in[(i + 47) % 128];
    uint e93 = (uint)(((4294967295u >> (x93 & 17)) ^ -(uint)((x93 >> 6) & 1)) + ((x93 >> 7) & 1));
    uint x94 = in[(i + 56) % 128];
    uint e94 = (uint)(((4294967295u >> (x94 & 31)) ^ -(uint)((x94 >> 6) & 1)) + ((x94 >> 7) & 1));
    uint x95 = in[(i + 55) % 128];
    uint e95 = (uint)(((4294967295u >> (x95 & 17)) ^ -(uint)((x95 >> 6) & 1)) + ((x95 >> 7) & 1));
    uint2 r24 = mad_sat((uint2)(e93, e95), (uint2)(e94, e93), (uint2)(e95, e93));
    out[i + 9600] = r24.x;
    out[i + 9728] = r24.y;
    out[i + 9856] = r24.x;
    out[i + 9984] = r24.even;
  }
}
"""
b1 = buffer size=17000 data=143
b2 = buffer size=40512 data=118
set_args k b2,b1
launch k size=16,5,1 local=16,5,1
read b1 event=e3
read b2 event=e4
