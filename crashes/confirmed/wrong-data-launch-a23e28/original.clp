clfuzz 1
k = kernel code="""
kernel void test_1(global uint out[10000], const global uint in[128]) {
  uint i = ((get_global_id(2) - get_global_offset(2)) * get_global_size(1) + (get_global_id(1) - get_global_offset(1))) * get_global_size(0) + (get_global_id(0) - get_global_offset(0));
  {
    uint x1 = in[(i + 33) % 128];
    uchar e1 = (uchar)(((255u >> (x1 & 5)) ^ -(uint)((x1 >> 6) & 1)) + ((x1 >> 7) & 1));
    uint x2 = in[(i + 5) % 128];
    uchar e2 = (uchar)(((x2 >> 24 >> (x2 & 5)) ^ -(uint)((x2 >> 6) & 1)) + ((x2 >> 7) & 1));
    uint x3 = in[(i + 109) % 128];
    uchar e3 = (uchar)(((255u >> (x3 & 7)) ^ -(uint)((x3 >> 6) & 1)) + ((x3 >> 7) & 1));
    uint x4 = in[(i + 17) % 128];
    uchar e4 = (uchar)(((255u >> (x4 & 5)) ^ -(uint)((x4 >> 6) & 1)) + ((x4 >> 7) & 1));
    uchar4 r1 = clamp((uchar4)(e1, e2, e1, e4), min((uchar4)(e2, e3, e2, e2), (uchar4)(e3, e3, e4, e4)), (uchar4)(e3, e3, e4, e4));
    out[i] = (uint)r1.w;
    out[i + 128] = (uint)r1.y;
    out[i + 256] = (uint)r1.x;
    out[i + 384] = (uint)r1.y;
  }
  {
    uint x5 = in[(i + 1) % 128];
    uint e5 = (uint)(((4294967295u >> (x5 & 17)) ^ -(uint)((x5 >> 6) & 1)) + ((x5 >> 7) & 1));
    uint x6 = in[(i + 103) % 128];
    uint e6 = (uint)(((4294967295u >> (x6 & 17)) ^ -(uint)((x6 >> 6) & 1)) + ((x6 >> 7) & 1));
    uint x7 = in[(i + 126) % 128];
    uint e7 = (uint)(((4294967295u >> (x7 & 31)) ^ -(uint)((x7 >> 6) & 1)) + ((x7 >> 7) & 1));
    uint x8 = in[(i + 41) % 128];
    uint e8 = (uint)(((x8 >> 0 >> (x8 & 17)) ^ -(uint)((x8 >> 6) & 1)) + ((x8 >> 7) & 1));
    uint16 r2 = (uint16)(e5, e5, e7, e7, e7, e5, e7, e6, e6, e8, e8, e5, e5, e8, e6, e7) % (((uint16)(e6, e7, e8, e8, e8, e8, e7, e6, e5, e8, e6, e6, e6, e6, e7, e7) | (uint16)(3)) ^ (uint16)(2));
    out[i + 512] = r2.sd;
    out[i + 640] = r2.s2;
    out[i + 768] = r2.s2;
    out[i + 896] = r2.sc;
  }
  {
    uint x9 = in[(i + 64) % 128];
    long e9 = as_long((ulong)(((18446744073709551615UL >> (x9 & 33)) ^ -(ulong)((x9 >> 6) & 1)) + ((x9 >> 7) & 1)));
    uint x10 = in[(i + 77) % 128];
    long e10 = as_long((ulong)(((18446744073709551615UL >> (x10 & 33)) ^ -(ulong)((x10 >> 6) & 1)) + ((x10 >> 7) & 1)));
    uint x11 = in[(i + 34) % 128];
    long e11 = as_long((ulong)((((x11 * 11400714819323198485UL) >> (x11 & 33)) ^ -(ulong)((x11 >> 6) & 1)) + ((x11 >> 7) & 1)));
    uint x12 = in[(i + 97) % 128];
    long e12 = as_long((ulong)(((18446744073709551615UL >> (x12 & 33)) ^ -(ulong)((x12 >> 6) & 1)) + ((x12 >> 7) & 1)));
    long8 r3 = add_sat((long8)(e9, e9, e11, e9, e10, e9, e11, e11), (long8)(e10, e11, e9, e10, e10, e12, e12, e12));
    out[i + 1024] = (uint)(r3.s5 >> 32);
    out[i + 1152] = (uint)(r3.s1 >> 32);
    out[i + 1280] = (uint)r3.s6;
    out[i + 1408] = (uint)r3.s5;
  }
  {
    uint x13 = in[(i + 118) % 128];
    short e13 = as_short((ushort)(((65535u >> (x13 & 9)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1)));
    uint x14 = in[(i + 82) % 128];
    short e14 = as_short((ushort)(((65535u >> (x14 & 9)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1)));
    uint x15 = in[(i + 46) % 128];
    short e15 = as_short((ushort)(((65535u >> (x15 & 15)) ^ -(uint)((x15 >> 6) & 1)) + ((x15 >> 7) & 1)));
    uint x16 = in[(i + 97) % 128];
    short e16 = as_short((ushort)(((65535u >> (x16 & 9)) ^ -(uint)((x16 >> 6) & 1)) + ((x16 >> 7) & 1)));
    short8 r4 = (short8)(e13, e13, e13, e13, e15, e16, e16, e15) < (short8)(e14, e13, e16, e13, e13, e15, e16, e13);
    out[i + 1536] = (uint)r4.s7;
    out[i + 1664] = (uint)r4.s7;
    out[i + 1792] = (uint)r4.s3;
    out[i + 1920] = (uint)r4.s1;
  }
  {
    uint x17 = in[(i + 19) % 128];
    long e17 = as_long((ulong)((((x17 * 11400714819323198485UL) >> (x17 & 63)) ^ -(ulong)((x17 >> 6) & 1)) + ((x17 >> 7) & 1)));
    long r5 = clz(e17);
    out[i + 2048] = (uint)r5;
    out[i + 2176] = (uint)(r5 >> 32);
  }
  {
    uint x21 = in[(i + 14) % 128];
    int e21 = as_int((uint)(((4294967295u >> (x21 & 17)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1)));
    uint x22 = in[(i + 117) % 128];
    int e22 = as_int((uint)(((x22 >> 0 >> (x22 & 17)) ^ -(uint)((x22 >> 6) & 1)) + ((x22 >> 7) & 1)));
    uint x23 = in[(i + 71) % 128];
    int e23 = as_int((uint)(((4294967295u >> (x23 & 31)) ^ -(uint)((x23 >> 6) & 1)) + ((x23 >> 7) & 1)));
    uint x24 = in[(i + 15) % 128];
    int e24 = as_int((uint)(((4294967295u >> (x24 & 17)) ^ -(uint)((x24 >> 6) & 1)) + ((x24 >> 7) & 1)));
    short16 r6 = convert_short16_sat((int16)(e21, e23, e21, e24, e22, e23, e23, e21, e24, e23, e22, e23, e22, e24, e21, e21));
    out[i + 2304] = (uint)r6.sf;
    out[i + 2432] = (uint)r6.se;
    out[i + 2560] = (uint)r6.s9;
    out[i + 2688] = (uint)r6.sc;
  }
  {
    uint x25 = in[(i + 74) % 128];
    uchar e25 = (uchar)(((x25 >> 24 >> (x25 & 7)) ^ -(uint)((x25 >> 6) & 1)) + ((x25 >> 7) & 1));
    uint x27 = in[(i + 30) % 128];
    uchar e27 = (uchar)(((x27 >> 24 >> (x27 & 5)) ^ -(uint)((x27 >> 6) & 1)) + ((x27 >> 7) & 1));
    uint x28 = in[(i + 72) % 128];
    uchar e28 = (uchar)(((x28 >> 24 >> (x28 & 5)) ^ -(uint)((x28 >> 6) & 1)) + ((x28 >> 7) & 1));
    ulong4 r7 = convert_ulong4_sat((uchar4)(e25, e27, e28, e25));
    out[i + 2816] = (uint)r7.z;
    out[i + 2944] = (uint)r7.x;
    out[i + 3072] = (uint)(r7.z >> 32);
    out[i + 3200] = (uint)r7.z;
  }
  {
    uint x29 = in[(i + 62) % 128];
    ulong e29 = (ulong)(((18446744073709551615UL >> (x29 & 33)) ^ -(ulong)((x29 >> 6) & 1)) + ((x29 >> 7) & 1));
    uint x30 = in[(i + 25) % 128];
    ulong e30 = (ulong)(((18446744073709551615UL >> (x30 & 63)) ^ -(ulong)((x30 >> 6) & 1)) + ((x30 >> 7) & 1));
    uint x31 = in[(i + 57) % 128];
    ulong e31 = (ulong)((((x31 * 11400714819323198485UL) >> (x31 & 63)) ^ -(ulong)((x31 >> 6) & 1)) + ((x31 >> 7) & 1));
    long2 r8 = (ulong2)(e29, e31) < (ulong2)(e30, e30);
    out[i + 3328] = (uint)r8.x;
    out[i + 3456] = (uint)r8.x;
    out[i + 3584] = (uint)r8.y;
    out[i + 3712] = (uint)(r8.y >> 32);
  }
  {
    uint x33 = in[(i + 106) % 128];
    int e33 = as_int((uint)(((x33 >> 0 >> (x33 & 17)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1)));
    uint x34 = in[(i + 69) % 128];
    int e34 = as_int((uint)(((x34 >> 0 >> (x34 & 17)) ^ -(uint)((x34 >> 6) & 1)) + ((x34 >> 7) & 1)));
    uint x35 = in[(i + 5) % 128];
    int e35 = as_int((uint)(((x35 >> 0 >> (x35 & 17)) ^ -(uint)((x35 >> 6) & 1)) + ((x35 >> 7) & 1)));
    uint x36 = in[(i + 15) % 128];
    int e36 = as_int((uint)(((4294967295u >> (x36 & 17)) ^ -(uint)((x36 >> 6) & 1)) + ((x36 >> 7) & 1)));
    int3 r9 = max((int3)(e33, e36, e34), (int3)(e34, e35, e36));
    out[i + 3840] = (uint)r9.z;
    out[i + 3968] = (uint)r9.x;
    out[i + 4096] = (uint)r9.z;
    out[i + 4224] = (uint)r9.x;
  }
  {
    uint x37 = in[(i + 90) % 128];
    char e37 = as_char((uchar)(((255u >> (x37 & 5)) ^ -(uint)((x37 >> 6) & 1)) + ((x37 >> 7) & 1)));
    uint x38 = in[(i + 68) % 128];
    char e38 = as_char((uchar)(((255u >> (x38 & 5)) ^ -(uint)((x38 >> 6) & 1)) + ((x38 >> 7) & 1)));
    char r10 = add_sat(e37, e38);
    out[i + 4352] = (uint)r10;
  }
  {
    uint x41 = in[(i + 72) % 128];
    char e41 = as_char((uchar)(((x41 >> 24 >> (x41 & 5)) ^ -(uint)((x41 >> 6) & 1)) + ((x41 >> 7) & 1)));
    uint x42 = in[(i + 65) % 128];
    char e42 = as_char((uchar)(((x42 >> 24 >> (x42 & 5)) ^ -(uint)((x42 >> 6) & 1)) + ((x42 >> 7) & 1)));
    uint x43 = in[(i + 37) % 128];
    char e43 = as_char((uchar)(((255u >> (x43 & 5)) ^ -(uint)((x43 >> 6) & 1)) + ((x43 >> 7) & 1)));
    uint x44 = in[(i + 30) % 128];
    char e44 = as_char((uchar)(((255u >> (x44 & 5)) ^ -(uint)((x44 >> 6) & 1)) + ((x44 >> 7) & 1)));
    char8 r11 = (char8)(e41, e44, e42, e41, e44, e41, e41, e44) < (char8)(e42, e41, e44, e41, e42, e43, e43, e43);
    out[i + 4480] = (uint)r11.s4;
    out[i + 4608] = (uint)r11.s3;
    out[i + 4736] = (uint)r11.s5;
    out[i + 4864] = (uint)r11.s7;
  }
  {
    uint x45 = in[(i + 18) % 128];
    char e45 = as_char((uchar)(((x45 >> 24 >> (x45 & 7)) ^ -(uint)((x45 >> 6) & 1)) + ((x45 >> 7) & 1)));
    uint x46 = in[(i + 20) % 128];
    char e46 = as_char((uchar)(((255u >> (x46 & 5)) ^ -(uint)((x46 >> 6) & 1)) + ((x46 >> 7) & 1)));
    uint x47 = in[(i + 119) % 128];
    char e47 = as_char((uchar)(((255u >> (x47 & 5)) ^ -(uint)((x47 >> 6) & 1)) + ((x47 >> 7) & 1)));
    uint x48 = in[(i + 21) % 128];
    char e48 = as_char((uchar)(((255u >> (x48 & 7)) ^ -(uint)((x48 >> 6) & 1)) + ((x48 >> 7) & 1)));
    short8 r12 = convert_short8_sat((char8)(e45, e48, e48, e45, e47, e45, e45, e46));
    out[i + 4992] = (uint)r12.s7;
    out[i + 5120] = (uint)r12.s0;
    out[i + 5248] = (uint)r12.s5;
    out[i + 5376] = (uint)r12.s6;
  }
  {
    uint x49 = in[(i + 86) % 128];
    char e49 = as_char((uchar)(((255u >> (x49 & 5)) ^ -(uint)((x49 >> 6) & 1)) + ((x49 >> 7) & 1)));
    uint x50 = in[(i + 116) % 128];
    char e50 = as_char((uchar)(((255u >> (x50 & 7)) ^ -(uint)((x50 >> 6) & 1)) + ((x50 >> 7) & 1)));
    uint x51 = in[(i + 112) % 128];
    char e51 = as_char((uchar)(((255u >> (x51 & 7)) ^ -(uint)((x51 >> 6) & 1)) + ((x51 >> 7) & 1)));
    uint x52 = in[(i + 29) % 128];
    char e52 = as_char((uchar)(((255u >> (x52 & 7)) ^ -(uint)((x52 >> 6) & 1)) + ((x52 >> 7) & 1)));
    char16 r13 = clamp((char16)(e49, e51, e52, e49, e49, e52, e51, e49, e49, e49, e49, e52, e52, e49, e49, e51), min((char16)(e50, e52, e49, e51, e49, e52, e52, e52, e52, e52, e49, e51, e49, e49, e51, e50), (char16)(e51, e50, e49, e52, e51, e52, e51, e49, e52, e52, e52, e49, e50, e51, e52, e49)), (char16)(e51, e50, e49, e52, e51, e52, e51, e49, e52, e52, e52, e49, e50, e51, e52, e49));
    out[i + 5504] = (uint)r13.sf;
    out[i + 5632] = (uint)r13.sf;
    out[i + 5760] = (uint)r13.sa;
    out[i + 5888] = (uint)r13.sa;
  }
  {
    uint x53 = in[(i + 5) % 128];
    int e53 = as_int((uint)(((4294967295u >> (x53 & 31)) ^ -(uint)((x53 >> 6) & 1)) + ((x53 >> 7) & 1)));
    uint x54 = in[(i + 114) % 128];
    int e54 = as_int((uint)(((x54 >> 0 >> (x54 & 17)) ^ -(uint)((x54 >> 6) & 1)) + ((x54 >> 7) & 1)));
    uint x55 = in[(i + 68) % 128];
    int e55 = as_int((uint)(((4294967295u >> (x55 & 31)) ^ -(uint)((x55 >> 6) & 1)) + ((x55 >> 7) & 1)));
    uint x56 = in[(i + 82) % 128];
    int e56 = as_int((uint)(((x56 >> 0 >> (x56 & 17)) ^ -(uint)((x56 >> 6) & 1)) + ((x56 >> 7) & 1)));
    int8 r14 = max((int8)(e53, e55, e54, e55, e54, e55, e54, e56), (int8)(e54, e56, e53, e54, e56, e56, e55, e56));
    out[i + 6016] = (uint)r14.s7;
    out[i + 6144] = (uint)r14.s6;
    out[i + 6272] = (uint)r14.s7;
    out[i + 6400] = (uint)r14.s7;
  }
  {
    uint x57 = in[(i + 49) % 128];
    ulong e57 = (ulong)(((18446744073709551615UL >> (x57 & 63)) ^ -(ulong)((x57 >> 6) & 1)) + ((x57 >> 7) & 1));
    uint x58 = in[(i + 72) % 128];
    ulong e58 = (ulong)((((x58 * 11400714819323198485UL) >> (x58 & 33)) ^ -(ulong)((x58 >> 6) & 1)) + ((x58 >> 7) & 1));
    uint x59 = in[(i + 103) % 128];
    ulong e59 = (ulong)(((18446744073709551615UL >> (x59 & 33)) ^ -(ulong)((x59 >> 6) & 1)) + ((x59 >> 7) & 1));
    ulong r15 = clamp(e57, min(e58, e59), e59);
    out[i + 6528] = (uint)r15;
    out[i + 6656] = (uint)(r15 >> 32);
  }
  {
    uint x61 = in[(i + 24) % 128];
    ushort e61 = (ushort)(((65535u >> (x61 & 9)) ^ -(uint)((x61 >> 6) & 1)) + ((x61 >> 7) & 1));
    uint x62 = in[(i + 61) % 128];
    ushort e62 = (ushort)(((65535u >> (x62 & 9)) ^ -(uint)((x62 >> 6) & 1)) + ((x62 >> 7) & 1));
    uint x63 = in[(i + 96) % 128];
    ushort e63 = (ushort)(((65535u >> (x63 & 9)) ^ -(uint)((x63 >> 6) & 1)) + ((x63 >> 7) & 1));
    uint x64 = in[(i + 102) % 128];
    ushort e64 = (ushort)(((65535u >> (x64 & 15)) ^ -(uint)((x64 >> 6) & 1)) + ((x64 >> 7) & 1));
    short16 r16 = (ushort16)(e61, e62, e61, e63, e61, e62, e62, e63, e63, e62, e64, e62, e61, e62, e64, e63) < (ushort16)(e62, e62, e63, e62, e61, e63, e64, e64, e63, e62, e61, e63, e62, e61, e62, e61);
    out[i + 6784] = (uint)r16.s9;
    out[i + 6912] = (uint)r16.s6;
    out[i + 7040] = (uint)r16.s4;
    out[i + 7168] = (uint)r16.sd;
  }
  {
    uint x65 = in[(i + 85) % 128];
    ulong e65 = (ulong)(((18446744073709551615UL >> (x65 & 33)) ^ -(ulong)((x65 >> 6) & 1)) + ((x65 >> 7) & 1));
    uint x66 = in[(i + 121) % 128];
    ulong e66 = (ulong)(((18446744073709551615UL >> (x66 & 33)) ^ -(ulong)((x66 >> 6) & 1)) + ((x66 >> 7) & 1));
    ulong r17 = sub_sat(e65, e66);
    out[i + 7296] = (uint)r17;
    out[i + 7424] = (uint)(r17 >> 32);
  }
  {
    uint x69 = in[(i + 108) % 128];
    uchar e69 = (uchar)(((255u >> (x69 & 5)) ^ -(uint)((x69 >> 6) & 1)) + ((x69 >> 7) & 1));
    uint x70 = in[(i + 49) % 128];
    uchar e70 = (uchar)(((255u >> (x70 & 5)) ^ -(uint)((x70 >> 6) & 1)) + ((x70 >> 7) & 1));
    uint x71 = in[(i + 109) % 128];
    uchar e71 = (uchar)(((x71 >> 24 >> (x71 & 5)) ^ -(uint)((x71 >> 6) & 1)) + ((x71 >> 7) & 1));
    uint x72 = in[(i + 8) % 128];
    uchar e72 = (uchar)(((x72 >> 24 >> (x72 & 5)) ^ -(uint)((x72 >> 6) & 1)) + ((x72 >> 7) & 1));
    ushort16 r18 = convert_ushort16((uchar16)(e69, e69, e71, e72, e70, e69, e70, e72, e69, e72, e71, e72, e71, e72, e72, e72));
    out[i + 7552] = (uint)r18.s3;
    out[i + 7680] = (uint)r18.s6;
    out[i + 7808] = (uint)r18.s5;
    out[i + 7936] = (uint)r18.se;
  }
  {
    uint x73 = in[(i + 78) % 128];
    uint e73 = (uint)(((x73 >> 0 >> (x73 & 17)) ^ -(uint)((x73 >> 6) & 1)) + ((x73 >> 7) & 1));
    uint x74 = in[(i + 38) % 128];
    uint e74 = (uint)(((4294967295u >> (x74 & 31)) ^ -(uint)((x74 >> 6) & 1)) + ((x74 >> 7) & 1));
    uint r19 = rotate(e73, e74);
    out[i + 8064] = (uint)r19;
  }
  {
    uint x77 = in[(i + 34) % 128];
    uchar e77 = (uchar)(((255u >> (x77 & 7)) ^ -(uint)((x77 >> 6) & 1)) + ((x77 >> 7) & 1));
    uchar r20 = clz(e77);
    out[i + 8192] = (uint)r20;
  }
  {
    uint x81 = in[(i + 73) % 128];
    char e81 = as_char((uchar)(((255u >> (x81 & 5)) ^ -(uint)((x81 >> 6) & 1)) + ((x81 >> 7) & 1)));
    uint x82 = in[(i + 48) % 128];
    char e82 = as_char((uchar)(((255u >> (x82 & 5)) ^ -(uint)((x82 >> 6) & 1)) + ((x82 >> 7) & 1)));
    char r21 = max(e81, e82);
    out[i + 8320] = (uint)r21;
  }
  {
    uint x85 = in[(i + 95) % 128];
    ushort e85 = (ushort)(((65535u >> (x85 & 15)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1));
    uint x86 = in[(i + 47) % 128];
    ushort e86 = (ushort)(((x86 >> 16 >> (x86 & 15)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1));
    uint x87 = in[(i + 89) % 128];
    ushort e87 = (ushort)(((x87 >> 16 >> (x87 & 9)) ^ -(uint)((x87 >> 6) & 1)) + ((x87 >> 7) & 1));
    uint x88 = in[(i + 65) % 128];
    ushort e88 = (ushort)(((x88 >> 16 >> (x88 & 9)) ^ -(uint)((x88 >> 6) & 1)) + ((x88 >> 7) & 1));
    long16 r22 = convert_long16_sat((ushort16)(e85, e88, e87, e88, e88, e87, e86, e88, e86, e85, e87, e87, e87, e88, e85, e86));
    out[i + 8448] = (uint)(r22.s3 >> 32);
    out[i + 8576] = (uint)(r22.sa >> 32);
    out[i + 8704] = (uint)(r22.s5 >> 32);
    out[i + 8832] = (uint)r22.s2;
  }
  {
    uint x89 = in[(i + 100) % 128];
    int e89 = as_int((uint)(((x89 >> 0 >> (x89 & 17)) ^ -(uint)((x89 >> 6) & 1)) + ((x89 >> 7) & 1)));
    uint x90 = in[(i + 39) % 128];
    int e90 = as_int((uint)(((x90 >> 0 >> (x90 & 17)) ^ -(uint)((x90 >> 6) & 1)) + ((x90 >> 7) & 1)));
    uint x91 = in[(i + 96) % 128];
    int e91 = as_int((uint)(((x91 >> 0 >> (x91 & 17)) ^ -(uint)((x91 >> 6) & 1)) + ((x91 >> 7) & 1)));
    int3 r23 = min((int3)(e89, e91, e90), (int3)(e90, e91, e91));
    out[i + 8960] = (uint)r23.x;
    out[i + 9088] = (uint)r23.z;
    out[i + 9216] = (uint)r23.y;
    out[i + 9344] = (uint)r23.y;
  }
  {
    uint x93 = in[(i + 35) % 128];
    uchar e93 = (uchar)(((255u >> (x93 & 7)) ^ -(uint)((x93 >> 6) & 1)) + ((x93 >> 7) & 1));
    uint x94 = in[(i + 75) % 128];
    uchar e94 = (uchar)(((255u >> (x94 & 5)) ^ -(uint)((x94 >> 6) & 1)) + ((x94 >> 7) & 1));
    uint x95 = in[(i + 18) % 128];
    uchar e95 = (uchar)(((255u >> (x95 & 5)) ^ -(uint)((x95 >> 6) & 1)) + ((x95 >> 7) & 1));
    uint x96 = in[(i + 112) % 128];
    uchar e96 = (uchar)(((x96 >> 24 >> (x96 & 7)) ^ -(uint)((x96 >> 6) & 1)) + ((x96 >> 7) & 1));
    uchar8 r24 = bitselect((uchar8)(e93, e93, e94, e95, e96, e93, e93, e94), (uchar8)(e94, e93, e94, e93, e95, e93, e95, e93), (uchar8)(e95, e93, e93, e94, e94, e94, e94, e93));
    out[i + 9472] = (uint)r24.s4;
    out[i + 9600] = (uint)r24.s1;
    out[i + 9728] = (uint)r24.s1;
    out[i + 9856] = (uint)r24.s7;
  }
}
"""
b1 = buffer size=256 data=174
b2 = buffer size=40000 data=206
b3 = buffer size=512 data=161
set_args k b2,b3
launch k size=1,16,4 offset=997,256,0
read b1
read b2 event=e4
read b3
