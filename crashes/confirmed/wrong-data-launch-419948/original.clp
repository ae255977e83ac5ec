clfuzz 1
k = kernel code="""
kernel void test_1(global uint out[10384], const global uint in[128]) {
  uint i = (get_global_id(1) - get_global_offset(1)) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = in[(i + 46) % 128];
    long e1 = as_long((ulong)(((18446744073709551615UL >> (x1 & 33)) ^ -(ulong)((x1 >> 6) & 1)) + ((x1 >> 7) & 1)));
    uint x2 = in[(i + 96) % 128];
    long e2 = as_long((ulong)(((18446744073709551615UL >> (x2 & 63)) ^ -(ulong)((x2 >> 6) & 1)) + ((x2 >> 7) & 1)));
    ulong2 r1 = abs_diff((long2)(e1, e1), (long2)(e2, e2));
    out[i] = (uint)r1.x;
    out[i + 128] = (uint)(r1.odd >> 32);
    out[i + 256] = (uint)r1.y;
    out[i + 384] = (uint)r1.x;
  }
  {
    uint x5 = in[(i + 64) % 128];
    char e5 = as_char((uchar)(((255u >> (x5 & 7)) ^ -(uint)((x5 >> 6) & 1)) + ((x5 >> 7) & 1)));
    uint x6 = in[(i + 106) % 128];
    char e6 = as_char((uchar)(((255u >> (x6 & 5)) ^ -(uint)((x6 >> 6) & 1)) + ((x6 >> 7) & 1)));
    uint x7 = in[(i + 12) % 128];
    char e7 = as_char((uchar)(((255u >> (x7 & 7)) ^ -(uint)((x7 >> 6) & 1)) + ((x7 >> 7) & 1)));
    uint x8 = in[(i + 56) % 128];
    char e8 = as_char((uchar)(((255u >> (x8 & 5)) ^ -(uint)((x8 >> 6) & 1)) + ((x8 >> 7) & 1)));
    char16 r2 = min((char16)(e5, e7, e5, e8, e8, e5, e7, e5, e8, e5, e5, e8, e7, e5, e6, e8), (char16)(e6, e5, e8, e6, e6, e6, e5, e6, e7, e7, e7, e5, e7, e6, e8, e5));
    out[i + 512] = (uint)r2.s3;
    out[i + 640] = (uint)r2.sd;
    out[i + 768] = (uint)r2.s4;
    out[i + 896] = (uint)r2.s3;
  }
  {
    uint x9 = in[(i + 59) % 128];
    long e9 = as_long((ulong)(((18446744073709551615UL >> (x9 & 33)) ^ -(ulong)((x9 >> 6) & 1)) + ((x9 >> 7) & 1)));
    uint x10 = in[(i + 103) % 128];
    long e10 = as_long((ulong)(((18446744073709551615UL >> (x10 & 33)) ^ -(ulong)((x10 >> 6) & 1)) + ((x10 >> 7) & 1)));
    uint x11 = in[(i + 102) % 128];
    long e11 = as_long((ulong)(((18446744073709551615UL >> (x11 & 33)) ^ -(ulong)((x11 >> 6) & 1)) + ((x11 >> 7) & 1)));
    uint x12 = in[(i + 122) % 128];
    long e12 = as_long((ulong)(((18446744073709551615UL >> (x12 & 63)) ^ -(ulong)((x12 >> 6) & 1)) + ((x12 >> 7) & 1)));
    long3 r3 = sub_sat((long3)(e9, e11, e12), (long3)(e10, e12, e9));
    out[i + 1024] = (uint)(r3.y >> 32);
    out[i + 1152] = (uint)(r3.y >> 32);
    out[i + 1280] = (uint)r3.x;
    out[i + 1408] = (uint)(r3.y >> 32);
  }
  {
    uint x13 = in[(i + 0) % 128];
    int e13 = as_int((uint)(((4294967295u >> (x13 & 17)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1)));
    uint x14 = in[(i + 53) % 128];
    int e14 = as_int((uint)(((4294967295u >> (x14 & 17)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1)));
    uint x16 = in[(i + 69) % 128];
    int e16 = as_int((uint)(((x16 >> 0 >> (x16 & 17)) ^ -(uint)((x16 >> 6) & 1)) + ((x16 >> 7) & 1)));
    uint4 r4 = abs((int4)(e13, e16, e13, e14));
    out[i + 1536] = r4.z;
    out[i + 1664] = r4.x;
    out[i + 1792] = r4.y;
    out[i + 1920] = r4.x;
  }
  {
    uint x17 = in[(i + 14) % 128];
    short e17 = as_short((ushort)(((65535u >> (x17 & 9)) ^ -(uint)((x17 >> 6) & 1)) + ((x17 >> 7) & 1)));
    uint x18 = in[(i + 44) % 128];
    short e18 = as_short((ushort)(((x18 >> 16 >> (x18 & 15)) ^ -(uint)((x18 >> 6) & 1)) + ((x18 >> 7) & 1)));
    uint x20 = in[(i + 57) % 128];
    short e20 = as_short((ushort)(((65535u >> (x20 & 9)) ^ -(uint)((x20 >> 6) & 1)) + ((x20 >> 7) & 1)));
    short3 r5 = rhadd((short3)(e17, e20, e17), (short3)(e18, e17, e20));
    out[i + 2048] = (uint)r5.x;
    out[i + 2176] = (uint)r5.y;
    out[i + 2304] = (uint)r5.z;
    out[i + 2432] = (uint)r5.x;
  }
  {
    uint x21 = in[(i + 19) % 128];
    uint e21 = (uint)(((4294967295u >> (x21 & 17)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1));
    uint x23 = in[(i + 60) % 128];
    uint e23 = (uint)(((x23 >> 0 >> (x23 & 17)) ^ -(uint)((x23 >> 6) & 1)) + ((x23 >> 7) & 1));
    uint2 r6 = clz((uint2)(e21, e23));
    out[i + 2560] = r6.lo;
    out[i + 2688] = r6.x;
    out[i + 2816] = r6.odd;
    out[i + 2944] = r6.even;
  }
  {
    uint x25 = in[(i + 5) % 128];
    char e25 = as_char((uchar)(((255u >> (x25 & 5)) ^ -(uint)((x25 >> 6) & 1)) + ((x25 >> 7) & 1)));
    uint x26 = in[(i + 109) % 128];
    char e26 = as_char((uchar)(((255u >> (x26 & 5)) ^ -(uint)((x26 >> 6) & 1)) + ((x26 >> 7) & 1)));
    uint x28 = in[(i + 37) % 128];
    char e28 = as_char((uchar)(((255u >> (x28 & 7)) ^ -(uint)((x28 >> 6) & 1)) + ((x28 >> 7) & 1)));
    char3 r7 = min((char3)(e25, e25, e25), (char3)(e26, e28, e25));
    out[i + 3072] = (uint)r7.x;
    out[i + 3200] = (uint)r7.x;
    out[i + 3328] = (uint)r7.z;
    out[i + 3456] = (uint)r7.y;
  }
  {
    uint x29 = in[(i + 127) % 128];
    ulong e29 = (ulong)(((18446744073709551615UL >> (x29 & 33)) ^ -(ulong)((x29 >> 6) & 1)) + ((x29 >> 7) & 1));
    uint x30 = in[(i + 17) % 128];
    ulong e30 = (ulong)(((18446744073709551615UL >> (x30 & 33)) ^ -(ulong)((x30 >> 6) & 1)) + ((x30 >> 7) & 1));
    uint x31 = in[(i + 116) % 128];
    ulong e31 = (ulong)((((x31 * 11400714819323198485UL) >> (x31 & 33)) ^ -(ulong)((x31 >> 6) & 1)) + ((x31 >> 7) & 1));
    uint x32 = in[(i + 98) % 128];
    ulong e32 = (ulong)(((18446744073709551615UL >> (x32 & 63)) ^ -(ulong)((x32 >> 6) & 1)) + ((x32 >> 7) & 1));
    long2 r8 = (ulong2)(e29, e32) >= (ulong2)(e30, e31);
    out[i + 3584] = (uint)r8.x;
    out[i + 3712] = (uint)r8.lo;
    out[i + 3840] = (uint)r8.x;
    out[i + 3968] = (uint)(r8.x >> 32);
  }
  {
    uint x33 = in[(i + 20) % 128];
    uchar e33 = (uchar)(((x33 >> 24 >> (x33 & 5)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1));
    uint x34 = in[(i + 68) % 128];
    uchar e34 = (uchar)(((255u >> (x34 & 5)) ^ -(uint)((x34 >> 6) & 1)) + ((x34 >> 7) & 1));
    uint x35 = in[(i + 47) % 128];
    uchar e35 = (uchar)(((x35 >> 24 >> (x35 & 5)) ^ -(uint)((x35 >> 6) & 1)) + ((x35 >> 7) & 1));
    uchar3 r9 = bitselect((uchar3)(e33, e35, e35), (uchar3)(e34, e34, e33), (uchar3)(e35, e35, e34));
    out[i + 4096] = (uint)r9.y;
    out[i + 4224] = (uint)r9.z;
    out[i + 4352] = (uint)r9.z;
    out[i + 4480] = (uint)r9.y;
  }
  {
    uint x37 = in[(i + 64) % 128];
    ushort e37 = (ushort)(((65535u >> (x37 & 9)) ^ -(uint)((x37 >> 6) & 1)) + ((x37 >> 7) & 1));
    uint x38 = in[(i + 82) % 128];
    ushort e38 = (ushort)(((65535u >> (x38 & 15)) ^ -(uint)((x38 >> 6) & 1)) + ((x38 >> 7) & 1));
    uint x39 = in[(i + 93) % 128];
    ushort e39 = (ushort)(((65535u >> (x39 & 9)) ^ -(uint)((x39 >> 6) & 1)) + ((x39 >> 7) & 1));
    uint x40 = in[(i + 119) % 128];
    ushort e40 = (ushort)(((65535u >> (x40 & 9)) ^ -(uint)((x40 >> 6) & 1)) + ((x40 >> 7) & 1));
    ushort16 r10 = abs_diff((ushort16)(e37, e40, e38, e37, e38, e40, e39, e39, e38, e39, e40, e39, e38, e40, e38, e37), (ushort16)(e38, e40, e37, e37, e40, e39, e37, e38, e37, e39, e38, e40, e37, e39, e39, e37));
    out[i + 4608] = (uint)r10.s0;
    out[i + 4736] = (uint)r10.sd;
    out[i + 4864] = (uint)r10.sd;
    out[i + 4992] = (uint)r10.s3;
  }
  {
    uint x41 = in[(i + 52) % 128];
    int e41 = as_int((uint)(((4294967295u >> (x41 & 31)) ^ -(uint)((x41 >> 6) & 1)) + ((x41 >> 7) & 1)));
    uint x42 = in[(i + 67) % 128];
    int e42 = as_int((uint)(((x42 >> 0 >> (x42 & 31)) ^ -(uint)((x42 >> 6) & 1)) + ((x42 >> 7) & 1)));
    int r11 = sub_sat(e41, e42);
    out[i + 5120] = (uint)r11;
  }
  {
    uint x45 = in[(i + 118) % 128];
    uchar e45 = (uchar)(((255u >> (x45 & 5)) ^ -(uint)((x45 >> 6) & 1)) + ((x45 >> 7) & 1));
    uint x47 = in[(i + 11) % 128];
    uchar e47 = (uchar)(((255u >> (x47 & 5)) ^ -(uint)((x47 >> 6) & 1)) + ((x47 >> 7) & 1));
    uchar4 r12 = popcount((uchar4)(e45, e47, e45, e47));
    out[i + 5248] = (uint)r12.x;
    out[i + 5376] = (uint)r12.y;
    out[i + 5504] = (uint)r12.x;
    out[i + 5632] = (uint)r12.y;
  }
  {
    uint x49 = in[(i + 126) % 128];
    ulong e49 = (ulong)((((x49 * 11400714819323198485UL) >> (x49 & 33)) ^ -(ulong)((x49 >> 6) & 1)) + ((x49 >> 7) & 1));
    uint x50 = in[(i + 20) % 128];
    ulong e50 = (ulong)(((18446744073709551615UL >> (x50 & 33)) ^ -(ulong)((x50 >> 6) & 1)) + ((x50 >> 7) & 1));
    uint x51 = in[(i + 85) % 128];
    ulong e51 = (ulong)(((18446744073709551615UL >> (x51 & 33)) ^ -(ulong)((x51 >> 6) & 1)) + ((x51 >> 7) & 1));
    ulong4 r13 = select((ulong4)(e49, e50, e51, e50), (ulong4)(e50, e49, e50, e49), (ulong4)(e51, e50, e51, e49));
    out[i + 5760] = (uint)(r13.x >> 32);
    out[i + 5888] = (uint)r13.z;
    out[i + 6016] = (uint)(r13.x >> 32);
    out[i + 6144] = (uint)r13.z;
  }
  {
    uint x53 = in[(i + 113) % 128];
    char e53 = as_char((uchar)(((255u >> (x53 & 5)) ^ -(uint)((x53 >> 6) & 1)) + ((x53 >> 7) & 1)));
    uint x54 = in[(i + 117) % 128];
    char e54 = as_char((uchar)(((255u >> (x54 & 7)) ^ -(uint)((x54 >> 6) & 1)) + ((x54 >> 7) & 1)));
    char r14 = min(e53, e54);
    out[i + 6272] = (uint)r14;
  }
  {
    uint x57 = in[(i + 73) % 128];
    ushort e57 = (ushort)(((65535u >> (x57 & 9)) ^ -(uint)((x57 >> 6) & 1)) + ((x57 >> 7) & 1));
    uint x58 = in[(i + 99) % 128];
    ushort e58 = (ushort)(((65535u >> (x58 & 9)) ^ -(uint)((x58 >> 6) & 1)) + ((x58 >> 7) & 1));
    uint x59 = in[(i + 20) % 128];
    ushort e59 = (ushort)(((65535u >> (x59 & 9)) ^ -(uint)((x59 >> 6) & 1)) + ((x59 >> 7) & 1));
    uint x60 = in[(i + 31) % 128];
    ushort e60 = (ushort)(((x60 >> 16 >> (x60 & 9)) ^ -(uint)((x60 >> 6) & 1)) + ((x60 >> 7) & 1));
    ushort16 r15 = add_sat((ushort16)(e57, e59, e60, e60, e59, e58, e58, e59, e58, e60, e57, e58, e58, e57, e58, e59), (ushort16)(e58, e58, e58, e57, e57, e58, e60, e58, e60, e58, e58, e57, e57, e57, e58, e60));
    out[i + 6400] = (uint)r15.sd;
    out[i + 6528] = (uint)r15.sd;
    out[i + 6656] = (uint)r15.s0;
    out[i + 6784] = (uint)r15.s2;
  }
  {
    uint x61 = in[(i + 72) % 128];
    long e61 = as_long((ulong)((((x61 * 11400714819323198485UL) >> (x61 & 63)) ^ -(ulong)((x61 >> 6) & 1)) + ((x61 >> 7) & 1)));
    uint x62 = in[(i + 69) % 128];
    long e62 = as_long((ulong)(((18446744073709551615UL >> (x62 & 63)) ^ -(ulong)((x62 >> 6) & 1)) + ((x62 >> 7) & 1)));
    uint x63 = in[(i + 8) % 128];
    long e63 = as_long((ulong)(((18446744073709551615UL >> (x63 & 33)) ^ -(ulong)((x63 >> 6) & 1)) + ((x63 >> 7) & 1)));
    uint x64 = in[(i + 59) % 128];
    long e64 = as_long((ulong)(((18446744073709551615UL >> (x64 & 33)) ^ -(ulong)((x64 >> 6) & 1)) + ((x64 >> 7) & 1)));
    long3 r16 = mad_sat((long3)(e61, e62, e62), (long3)(e62, e62, e62), (long3)(e63, e63, e64));
    out[i + 6912] = (uint)(r16.x >> 32);
    out[i + 7040] = (uint)r16.x;
    out[i + 7168] = (uint)(r16.z >> 32);
    out[i + 7296] = (uint)(r16.z >> 32);
  }
  {
    uint x65 = in[(i + 48) % 128];
    uint e65 = (uint)(((4294967295u >> (x65 & 17)) ^ -(uint)((x65 >> 6) & 1)) + ((x65 >> 7) & 1));
    uint x66 = in[(i + 62) % 128];
    uint e66 = (uint)(((4294967295u >> (x66 & 17)) ^ -(uint)((x66 >> 6) & 1)) + ((x66 >> 7) & 1));
    uint r17 = (uint)(e65 << e66);
    out[i + 7424] = (uint)r17;
  }
  {
    uint x69 = in[(i + 45) % 128];
    uint e69 = (uint)(((4294967295u >> (x69 & 17)) ^ -(uint)((x69 >> 6) & 1)) + ((x69 >> 7) & 1));
    uint x70 = in[(i + 119) % 128];
    uint e70 = (uint)(((4294967295u >> (x70 & 17)) ^ -(uint)((x70 >> 6) & 1)) + ((x70 >> 7) & 1));
    uint x71 = in[(i + 78) % 128];
    uint e71 = (uint)(((4294967295u >> (x71 & 17)) ^ -(uint)((x71 >> 6) & 1)) + ((x71 >> 7) & 1));
    uint x72 = in[(i + 69) % 128];
    uint e72 = (uint)(((4294967295u >> (x72 & 17)) ^ -(uint)((x72 >> 6) & 1)) + ((x72 >> 7) & 1));
    uint16 r18 = sub_sat((uint16)(e69, e71, e72, e72, e70, e72, e71, e72, e71, e70, e72, e72, e69, e72, e70, e70), (uint16)(e70, e72, e69, e72, e72, e72, e69, e70, e69, e69, e70, e69, e71, e70, e72, e71));
    out[i + 7552] = r18.s1;
    out[i + 7680] = r18.s6;
    out[i + 7808] = r18.s0;
    out[i + 7936] = r18.s4;
  }
  {
    uint x73 = in[(i + 3) % 128];
    long e73 = as_long((ulong)((((x73 * 11400714819323198485UL) >> (x73 & 33)) ^ -(ulong)((x73 >> 6) & 1)) + ((x73 >> 7) & 1)));
    uint x74 = in[(i + 20) % 128];
    long e74 = as_long((ulong)(((18446744073709551615UL >> (x74 & 63)) ^ -(ulong)((x74 >> 6) & 1)) + ((x74 >> 7) & 1)));
    uint x76 = in[(i + 86) % 128];
    long e76 = as_long((ulong)((((x76 * 11400714819323198485UL) >> (x76 & 63)) ^ -(ulong)((x76 >> 6) & 1)) + ((x76 >> 7) & 1)));
    long3 r19 = rotate((long3)(e73, e76, e73), (long3)(e74, e74, e73));
    out[i + 8064] = (uint)(r19.x >> 32);
    out[i + 8192] = (uint)r19.y;
    out[i + 8320] = (uint)(r19.z >> 32);
    out[i + 8448] = (uint)r19.z;
  }
  {
    uint x77 = in[(i + 19) % 128];
    long e77 = as_long((ulong)(((18446744073709551615UL >> (x77 & 33)) ^ -(ulong)((x77 >> 6) & 1)) + ((x77 >> 7) & 1)));
    uint x78 = in[(i + 22) % 128];
    long e78 = as_long((ulong)((((x78 * 11400714819323198485UL) >> (x78 & 33)) ^ -(ulong)((x78 >> 6) & 1)) + ((x78 >> 7) & 1)));
    uint x79 = in[(i + 21) % 128];
    long e79 = as_long((ulong)(((18446744073709551615UL >> (x79 & 33)) ^ -(ulong)((x79 >> 6) & 1)) + ((x79 >> 7) & 1)));
    uint x80 = in[(i + 21) % 128];
    long e80 = as_long((ulong)((((x80 * 11400714819323198485UL) >> (x80 & 33)) ^ -(ulong)((x80 >> 6) & 1)) + ((x80 >> 7) & 1)));
    int8 r20 = convert_int8_sat((long8)(e77, e78, e80, e77, e77, e79, e80, e77));
    out[i + 8576] = (uint)r20.s6;
    out[i + 8704] = (uint)r20.s7;
    out[i + 8832] = (uint)r20.s3;
    out[i + 8960] = (uint)r20.s7;
  }
  {
    uint x81 = in[(i + 95) % 128];
    ulong e81 = (ulong)(((18446744073709551615UL >> (x81 & 33)) ^ -(ulong)((x81 >> 6) & 1)) + ((x81 >> 7) & 1));
    uint x82 = in[(i + 93) % 128];
    ulong e82 = (ulong)(((18446744073709551615UL >> (x82 & 33)) ^ -(ulong)((x82 >> 6) & 1)) + ((x82 >> 7) & 1));
    long3 r21 = (ulong3)(e81, e81, e81) < (ulong3)(e82, e82, e81);
    out[i + 9088] = (uint)r21.y;
    out[i + 9216] = (uint)(r21.y >> 32);
    out[i + 9344] = (uint)(r21.z >> 32);
    out[i + 9472] = (uint)(r21.x >> 32);
  }
  {
    uint x85 = in[(i + 102) % 128];
    char e85 = as_char((uchar)(((x85 >> 24 >> (x85 & 7)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1)));
    uint x86 = in[(i + 28) % 128];
    char e86 = as_char((uchar)(((255u >> (x86 & 5)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1)));
    uint x87 = in[(i + 22) % 128];
    char e87 = as_char((uchar)(((255u >> (x87 & 7)) ^ -(uint)((x87 >> 6) & 1)) + ((x87 >> 7) & 1)));
    char r22 = mad_sat(e85, e86, e87);
    out[i + 9600] = (uint)r22;
  }
  {
    uint x89 = in[(i + 41) % 128];
    int e89 = as_int((uint)(((x89 >> 0 >> (x89 & 31)) ^ -(uint)((x89 >> 6) & 1)) + ((x89 >> 7) & 1)));
    uint x90 = in[(i + 47) % 128];
    int e90 = as_int((uint)(((4294967295u >> (x90 & 17)) ^ -(uint)((x90 >> 6) & 1)) + ((x90 >> 7) & 1)));
    int r23 = hadd(e89, e90);
    out[i + 9728] = (uint)r23;
  }
  {
    uint x93 = in[(i + 11) % 128];
    uchar e93 = (uchar)(((255u >> (x93 & 7)) ^ -(uint)((x93 >> 6) & 1)) + ((x93 >> 7) & 1));
    uint x94 = in[(i + 48) % 128];
    uchar e94 = (uchar)(((x94 >> 24 >> (x94 & 5)) ^ -(uint)((x94 >> 6) & 1)) + ((x94 >> 7) & 1));
    uint x96 = in[(i + 60) % 128];
    uchar e96 = (uchar)(((255u >> (x96 & 5)) ^ -(uint)((x96 >> 6) & 1)) + ((x96 >> 7) & 1));
    uchar2 r24 = abs_diff((uchar2)(e93, e96), (uchar2)(e94, e94));
    out[i + 9856] = (uint)r24.x;
    out[i + 9984] = (uint)r24.y;
    out[i + 10112] = (uint)r24.even;
    out[i + 10240] = (uint)r24.hi;
  }
}
"""
b1 = buffer size=2048 data=110
b2 = buffer size=41536 data=77
set_args k b2,b1
launch k size=8,9 offset=512,33 local=8,3
read b1
read b2
