clfuzz 1
k = kernel options="-w -cl-mad-enable" code="""
kernel void test_1(global uint out[11280], const global uint in[128]) {
  uint i = get_global_id(0) - get_global_offset(0);
  {
    uint x1 = in[(i + 96) % 128];
    char e1 = as_char((uchar)(((x1 >> 24 >> (x1 & 5)) ^ -(uint)((x1 >> 6) & 1)) + ((x1 >> 7) & 1)));
    uint x2 = in[(i + 114) % 128];
    char e2 = as_char((uchar)(((255u >> (x2 & 5)) ^ -(uint)((x2 >> 6) & 1)) + ((x2 >> 7) & 1)));
    uint x3 = in[(i + 16) % 128];
    char e3 = as_char((uchar)(((255u >> (x3 & 5)) ^ -(uint)((x3 >> 6) & 1)) + ((x3 >> 7) & 1)));
    char4 r1 = min((char4)(e1, e3, e3, e1), (char4)(e2, e1, e2, e2));
    out[i] = (uint)r1.x;
    out[i + 128] = (uint)r1.w;
    out[i + 256] = (uint)r1.w;
    out[i + 384] = (uint)r1.z;
  }
  {
    uint x5 = in[(i + 80) % 128];
    ulong e5 = (ulong)((((x5 * 11400714819323198485UL) >> (x5 & 33)) ^ -(ulong)((x5 >> 6) & 1)) + ((x5 >> 7) & 1));
    uint x6 = in[(i + 78) % 128];
    ulong e6 = (ulong)((((x6 * 11400714819323198485UL) >> (x6 & 33)) ^ -(ulong)((x6 >> 6) & 1)) + ((x6 >> 7) & 1));
    uint x7 = in[(i + 40) % 128];
    ulong e7 = (ulong)(((18446744073709551615UL >> (x7 & 33)) ^ -(ulong)((x7 >> 6) & 1)) + ((x7 >> 7) & 1));
    uint x8 = in[(i + 122) % 128];
    ulong e8 = (ulong)(((18446744073709551615UL >> (x8 & 33)) ^ -(ulong)((x8 >> 6) & 1)) + ((x8 >> 7) & 1));
    ulong8 r2 = select((ulong8)(e5, e5, e8, e8, e5, e8, e5, e8), (ulong8)(e6, e7, e8, e7, e5, e7, e8, e6), (ulong8)(e7, e7, e6, e7, e6, e6, e5, e8));
    out[i + 512] = (uint)r2.s5;
    out[i + 640] = (uint)(r2.s0 >> 32);
    out[i + 768] = (uint)(r2.s7 >> 32);
    out[i + 896] = (uint)(r2.s3 >> 32);
  }
  {
    uint x9 = in[(i + 33) % 128];
    int e9 = as_int((uint)(((x9 >> 0 >> (x9 & 17)) ^ -(uint)((x9 >> 6) & 1)) + ((x9 >> 7) & 1)));
    uint x10 = in[(i + 51) % 128];
    int e10 = as_int((uint)(((4294967295u >> (x10 & 31)) ^ -(uint)((x10 >> 6) & 1)) + ((x10 >> 7) & 1)));
    uint x12 = in[(i + 122) % 128];
    int e12 = as_int((uint)(((4294967295u >> (x12 & 17)) ^ -(uint)((x12 >> 6) & 1)) + ((x12 >> 7) & 1)));
    int2 r3 = (int2)(e9, e12) / (((int2)(e10, e9) | (int2)(3)) ^ (int2)(2));
    out[i + 1024] = (uint)r3.y;
    out[i + 1152] = (uint)r3.x;
    out[i + 1280] = (uint)r3.lo;
    out[i + 1408] = (uint)r3.y;
  }
  {
    uint x13 = in[(i + 85) % 128];
    uchar e13 = (uchar)(((255u >> (x13 & 5)) ^ -(uint)((x13 >> 6) & 1)) + ((x13 >> 7) & 1));
    uint x14 = in[(i + 119) % 128];
    uchar e14 = (uchar)(((255u >> (x14 & 5)) ^ -(uint)((x14 >> 6) & 1)) + ((x14 >> 7) & 1));
    uint x15 = in[(i + 115) % 128];
    uchar e15 = (uchar)(((255u >> (x15 & 7)) ^ -(uint)((x15 >> 6) & 1)) + ((x15 >> 7) & 1));
    uint x16 = in[(i + 86) % 128];
    uchar e16 = (uchar)(((255u >> (x16 & 5)) ^ -(uint)((x16 >> 6) & 1)) + ((x16 >> 7) & 1));
    char3 r4 = (uchar3)(e13, e15, e16) < (uchar3)(e14, e15, e15);
    out[i + 1536] = (uint)r4.x;
    out[i + 1664] = (uint)r4.z;
    out[i + 1792] = (uint)r4.y;
    out[i + 1920] = (uint)r4.x;
  }
  {
    uint x17 = in[(i + 33) % 128];
    uint e17 = (uint)(((4294967295u >> (x17 & 17)) ^ -(uint)((x17 >> 6) & 1)) + ((x17 >> 7) & 1));
    uint x18 = in[(i + 15) % 128];
    uint e18 = (uint)(((4294967295u >> (x18 & 17)) ^ -(uint)((x18 >> 6) & 1)) + ((x18 >> 7) & 1));
    uint x19 = in[(i + 119) % 128];
    uint e19 = (uint)(((4294967295u >> (x19 & 31)) ^ -(uint)((x19 >> 6) & 1)) + ((x19 >> 7) & 1));
    uint2 r5 = (uint2)(e17, e19) * (uint2)(e18, e19);
    out[i + 2048] = r5.even;
    out[i + 2176] = r5.y;
    out[i + 2304] = r5.x;
    out[i + 2432] = r5.y;
  }
  {
    uint x21 = in[(i + 4) % 128];
    char e21 = as_char((uchar)(((255u >> (x21 & 5)) ^ -(uint)((x21 >> 6) & 1)) + ((x21 >> 7) & 1)));
    uint x23 = in[(i + 45) % 128];
    char e23 = as_char((uchar)(((255u >> (x23 & 5)) ^ -(uint)((x23 >> 6) & 1)) + ((x23 >> 7) & 1)));
    uchar3 r6 = convert_uchar3_sat((char3)(e21, e23, e23));
    out[i + 2560] = (uint)r6.x;
    out[i + 2688] = (uint)r6.y;
    out[i + 2816] = (uint)r6.z;
    out[i + 2944] = (uint)r6.z;
  }
  {
    uint x25 = in[(i + 95) % 128];
    uchar e25 = (uchar)(((255u >> (x25 & 5)) ^ -(uint)((x25 >> 6) & 1)) + ((x25 >> 7) & 1));
    uint x26 = in[(i + 119) % 128];
    uchar e26 = (uchar)(((x26 >> 24 >> (x26 & 5)) ^ -(uint)((x26 >> 6) & 1)) + ((x26 >> 7) & 1));
    uint x27 = in[(i + 21) % 128];
    uchar e27 = (uchar)(((255u >> (x27 & 5)) ^ -(uint)((x27 >> 6) & 1)) + ((x27 >> 7) & 1));
    uint x28 = in[(i + 72) % 128];
    uchar e28 = (uchar)(((x28 >> 24 >> (x28 & 5)) ^ -(uint)((x28 >> 6) & 1)) + ((x28 >> 7) & 1));
    uchar8 r7 = (uchar8)(e25, e27, e25, e26, e26, e26, e26, e25) << (uchar8)(e26, e26, e27, e26, e26, e28, e26, e28);
    out[i + 3072] = (uint)r7.s4;
    out[i + 3200] = (uint)r7.s6;
    out[i + 3328] = (uint)r7.s4;
    out[i + 3456] = (uint)r7.s7;
  }
  {
    uint x29 = in[(i + 27) % 128];
    char e29 = as_char((uchar)(((255u >> (x29 & 5)) ^ -(uint)((x29 >> 6) & 1)) + ((x29 >> 7) & 1)));
    uint x30 = in[(i + 42) % 128];
    char e30 = as_char((uchar)(((255u >> (x30 & 5)) ^ -(uint)((x30 >> 6) & 1)) + ((x30 >> 7) & 1)));
    uint x31 = in[(i + 76) % 128];
    char e31 = as_char((uchar)(((255u >> (x31 & 7)) ^ -(uint)((x31 >> 6) & 1)) + ((x31 >> 7) & 1)));
    uint x32 = in[(i + 104) % 128];
    char e32 = as_char((uchar)(((255u >> (x32 & 7)) ^ -(uint)((x32 >> 6) & 1)) + ((x32 >> 7) & 1)));
    char3 r8 = select((char3)(e29, e29, e32), (char3)(e30, e32, e31), (char3)(e31, e29, e29));
    out[i + 3584] = (uint)r8.x;
    out[i + 3712] = (uint)r8.y;
    out[i + 3840] = (uint)r8.x;
    out[i + 3968] = (uint)r8.y;
  }
  {
    uint x33 = in[(i + 26) % 128];
    char e33 = as_char((uchar)(((x33 >> 24 >> (x33 & 5)) ^ -(uint)((x33 >> 6) & 1)) + ((x33 >> 7) & 1)));
    uint x34 = in[(i + 89) % 128];
    char e34 = as_char((uchar)(((255u >> (x34 & 7)) ^ -(uint)((x34 >> 6) & 1)) + ((x34 >> 7) & 1)));
    char r9 = sub_sat(e33, e34);
    out[i + 4096] = (uint)r9;
  }
  {
    uint x37 = in[(i + 0) % 128];
    short e37 = as_short((ushort)(((65535u >> (x37 & 9)) ^ -(uint)((x37 >> 6) & 1)) + ((x37 >> 7) & 1)));
    uint x38 = in[(i + 40) % 128];
    short e38 = as_short((ushort)(((x38 >> 16 >> (x38 & 9)) ^ -(uint)((x38 >> 6) & 1)) + ((x38 >> 7) & 1)));
    uint x39 = in[(i + 36) % 128];
    short e39 = as_short((ushort)(((x39 >> 16 >> (x39 & 9)) ^ -(uint)((x39 >> 6) & 1)) + ((x39 >> 7) & 1)));
    uint x40 = in[(i + 84) % 128];
    short e40 = as_short((ushort)(((x40 >> 16 >> (x40 & 9)) ^ -(uint)((x40 >> 6) & 1)) + ((x40 >> 7) & 1)));
    short4 r10 = select((short4)(e37, e40, e39, e40), (short4)(e38, e38, e39, e40), (short4)(e39, e38, e38, e37));
    out[i + 4224] = (uint)r10.w;
    out[i + 4352] = (uint)r10.w;
    out[i + 4480] = (uint)r10.z;
    out[i + 4608] = (uint)r10.w;
  }
  {
    uint x41 = in[(i + 118) % 128];
    ulong e41 = (ulong)(((18446744073709551615UL >> (x41 & 63)) ^ -(ulong)((x41 >> 6) & 1)) + ((x41 >> 7) & 1));
    uint x42 = in[(i + 68) % 128];
    ulong e42 = (ulong)(((18446744073709551615UL >> (x42 & 33)) ^ -(ulong)((x42 >> 6) & 1)) + ((x42 >> 7) & 1));
    uint x43 = in[(i + 127) % 128];
    ulong e43 = (ulong)(((18446744073709551615UL >> (x43 & 63)) ^ -(ulong)((x43 >> 6) & 1)) + ((x43 >> 7) & 1));
    uint x44 = in[(i + 30) % 128];
    ulong e44 = (ulong)(((18446744073709551615UL >> (x44 & 63)) ^ -(ulong)((x44 >> 6) & 1)) + ((x44 >> 7) & 1));
    ulong16 r11 = bitselect((ulong16)(e41, e42, e43, e43, e44, e41, e44, e41, e44, e42, e44, e42, e42, e42, e44, e41), (ulong16)(e42, e44, e43, e42, e44, e44, e42, e44, e44, e44, e41, e41, e41, e41, e42, e42), (ulong16)(e43, e42, e42, e42, e43, e43, e42, e41, e44, e44, e42, e43, e42, e44, e42, e41));
    out[i + 4736] = (uint)r11.s4;
    out[i + 4864] = (uint)r11.sc;
    out[i + 4992] = (uint)(r11.s0 >> 32);
    out[i + 5120] = (uint)r11.se;
  }
  {
    uint x45 = in[(i + 29) % 128];
    short e45 = as_short((ushort)(((x45 >> 16 >> (x45 & 9)) ^ -(uint)((x45 >> 6) & 1)) + ((x45 >> 7) & 1)));
    uint x46 = in[(i + 24) % 128];
    short e46 = as_short((ushort)(((x46 >> 16 >> (x46 & 9)) ^ -(uint)((x46 >> 6) & 1)) + ((x46 >> 7) & 1)));
    short r12 = min(e45, e46);
    out[i + 5248] = (uint)r12;
  }
  {
    uint x49 = in[(i + 49) % 128];
    char e49 = as_char((uchar)(((255u >> (x49 & 7)) ^ -(uint)((x49 >> 6) & 1)) + ((x49 >> 7) & 1)));
    uchar2 r13 = abs((char2)(e49, e49));
    out[i + 5376] = (uint)r13.hi;
    out[i + 5504] = (uint)r13.y;
    out[i + 5632] = (uint)r13.y;
    out[i + 5760] = (uint)r13.y;
  }
  {
    uint x53 = in[(i + 90) % 128];
    ushort e53 = (ushort)(((65535u >> (x53 & 15)) ^ -(uint)((x53 >> 6) & 1)) + ((x53 >> 7) & 1));
    uint x54 = in[(i + 9) % 128];
    ushort e54 = (ushort)(((65535u >> (x54 & 9)) ^ -(uint)((x54 >> 6) & 1)) + ((x54 >> 7) & 1));
    uint x55 = in[(i + 64) % 128];
    ushort e55 = (ushort)(((65535u >> (x55 & 9)) ^ -(uint)((x55 >> 6) & 1)) + ((x55 >> 7) & 1));
    uint x56 = in[(i + 85) % 128];
    ushort e56 = (ushort)(((65535u >> (x56 & 15)) ^ -(uint)((x56 >> 6) & 1)) + ((x56 >> 7) & 1));
    ushort16 r14 = mad_sat((ushort16)(e53, e54, e55, e54, e56, e55, e56, e54, e56, e54, e53, e56, e56, e53, e56, e53), (ushort16)(e54, e54, e56, e53, e55, e54, e53, e56, e53, e53, e54, e56, e56, e56, e55, e55), (ushort16)(e55, e54, e53, e56, e56, e55, e56, e56, e56, e56, e55, e56, e55, e56, e55, e56));
    out[i + 5888] = (uint)r14.s3;
    out[i + 6016] = (uint)r14.s7;
    out[i + 6144] = (uint)r14.s3;
    out[i + 6272] = (uint)r14.sb;
  }
  {
    uint x57 = in[(i + 11) % 128];
    ulong e57 = (ulong)((((x57 * 11400714819323198485UL) >> (x57 & 63)) ^ -(ulong)((x57 >> 6) & 1)) + ((x57 >> 7) & 1));
    uint x58 = in[(i + 74) % 128];
    ulong e58 = (ulong)(((18446744073709551615UL >> (x58 & 33)) ^ -(ulong)((x58 >> 6) & 1)) + ((x58 >> 7) & 1));
    ulong r15 = (ulong)(e57 << e58);
    out[i + 6400] = (uint)r15;
    out[i + 6528] = (uint)(r15 >> 32);
  }
  {
    uint x61 = in[(i + 97) % 128];
    short e61 = as_short((ushort)(((x61 >> 16 >> (x61 & 9)) ^ -(uint)((x61 >> 6) & 1)) + ((x61 >> 7) & 1)));
    uint x62 = in[(i + 110) % 128];
    short e62 = as_short((ushort)(((65535u >> (x62 & 9)) ^ -(uint)((x62 >> 6) & 1)) + ((x62 >> 7) & 1)));
    short2 r16 = (short2)(e61, e61) >= (short2)(e62, e62);
    out[i + 6656] = (uint)r16.y;
    out[i + 6784] = (uint)r16.y;
    out[i + 6912] = (uint)r16.even;
    out[i + 7040] = (uint)r16.lo;
  }
  {
    uint x65 = in[(i + 44) % 128];
    ushort e65 = (ushort)(((65535u >> (x65 & 15)) ^ -(uint)((x65 >> 6) & 1)) + ((x65 >> 7) & 1));
    uint x66 = in[(i + 20) % 128];
    ushort e66 = (ushort)(((65535u >> (x66 & 9)) ^ -(uint)((x66 >> 6) & 1)) + ((x66 >> 7) & 1));
    uint x67 = in[(i + 20) % 128];
    ushort e67 = (ushort)(((65535u >> (x67 & 9)) ^ -(uint)((x67 >> 6) & 1)) + ((x67 >> 7) & 1));
    uint x68 = in[(i + 54) % 128];
    ushort e68 = (ushort)(((65535u >> (x68 & 9)) ^ -(uint)((x68 >> 6) & 1)) + ((x68 >> 7) & 1));
    ushort16 r17 = max((ushort16)(e65, e67, e66, e65, e65, e65, e65, e68, e66, e68, e67, e68, e68, e66, e68, e68), (ushort16)(e66, e65, e67, e68, e68, e67, e68, e68, e67, e68, e65, e68, e65, e68, e65, e66));
    out[i + 7168] = (uint)r17.s7;
    out[i + 7296] = (uint)r17.sd;
    out[i + 7424] = (uint)r17.s8;
    out[i + 7552] = (uint)r17.s0;
  }
  {
    uint x69 = in[(i + 10) % 128];
    ushort e69 = (ushort)(((65535u >> (x69 & 15)) ^ -(uint)((x69 >> 6) & 1)) + ((x69 >> 7) & 1));
    uint x70 = in[(i + 24) % 128];
    ushort e70 = (ushort)(((65535u >> (x70 & 15)) ^ -(uint)((x70 >> 6) & 1)) + ((x70 >> 7) & 1));
    uint x71 = in[(i + 89) % 128];
    ushort e71 = (ushort)(((x71 >> 16 >> (x71 & 15)) ^ -(uint)((x71 >> 6) & 1)) + ((x71 >> 7) & 1));
    ushort3 r18 = clamp((ushort3)(e69, e70, e71), min((ushort3)(e70, e71, e70), (ushort3)(e71, e69, e70)), (ushort3)(e71, e69, e70));
    out[i + 7680] = (uint)r18.z;
    out[i + 7808] = (uint)r18.z;
    out[i + 7936] = (uint)r18.x;
    out[i + 8064] = (uint)r18.y;
  }
  {
    uint x73 = in[(i + 2) % 128];
    uchar e73 = (uchar)(((255u >> (x73 & 7)) ^ -(uint)((x73 >> 6) & 1)) + ((x73 >> 7) & 1));
    uint x75 = in[(i + 61) % 128];
    uchar e75 = (uchar)(((x75 >> 24 >> (x75 & 5)) ^ -(uint)((x75 >> 6) & 1)) + ((x75 >> 7) & 1));
    char3 r19 = convert_char3_sat((uchar3)(e73, e75, e75));
    out[i + 8192] = (uint)r19.z;
    out[i + 8320] = (uint)r19.y;
    out[i + 8448] = (uint)r19.y;
    out[i + 8576] = (uint)r19.x;
  }
  {
    uint x77 = in[(i + 118) % 128];
    uchar e77 = (uchar)(((255u >> (x77 & 5)) ^ -(uint)((x77 >> 6) & 1)) + ((x77 >> 7) & 1));
    uint x78 = in[(i + 122) % 128];
    uchar e78 = (uchar)(((x78 >> 24 >> (x78 & 5)) ^ -(uint)((x78 >> 6) & 1)) + ((x78 >> 7) & 1));
    uint x79 = in[(i + 5) % 128];
    uchar e79 = (uchar)(((x79 >> 24 >> (x79 & 5)) ^ -(uint)((x79 >> 6) & 1)) + ((x79 >> 7) & 1));
    uint x80 = in[(i + 79) % 128];
    uchar e80 = (uchar)(((255u >> (x80 & 5)) ^ -(uint)((x80 >> 6) & 1)) + ((x80 >> 7) & 1));
    uchar16 r20 = rotate((uchar16)(e77, e80, e79, e78, e79, e80, e79, e78, e77, e77, e80, e78, e80, e78, e77, e78), (uchar16)(e78, e80, e78, e79, e78, e77, e80, e80, e80, e78, e80, e80, e80, e80, e78, e80));
    out[i + 8704] = (uint)r20.s8;
    out[i + 8832] = (uint)r20.sb;
    out[i + 8960] = (uint)r20.s0;
    out[i + 9088] = (uint)r20.sc;
  }
  {
    uint x81 = in[(i + 48) % 128];
    ulong e81 = (ulong)(((18446744073709551615UL >> (x81 & 33)) ^ -(ulong)((x81 >> 6) & 1)) + ((x81 >> 7) & 1));
    uint x82 = in[(i + 13) % 128];
    ulong e82 = (ulong)(((18446744073709551615UL >> (x82 & 63)) ^ -(ulong)((x82 >> 6) & 1)) + ((x82 >> 7) & 1));
    uint x83 = in[(i + 19) % 128];
    ulong e83 = (ulong)(((18446744073709551615UL >> (x83 & 33)) ^ -(ulong)((x83 >> 6) & 1)) + ((x83 >> 7) & 1));
    uint x84 = in[(i + 2) % 128];
    ulong e84 = (ulong)(((18446744073709551615UL >> (x84 & 33)) ^ -(ulong)((x84 >> 6) & 1)) + ((x84 >> 7) & 1));
    ulong16 r21 = abs((ulong16)(e81, e83, e82, e83, e82, e81, e82, e81, e81, e82, e81, e81, e83, e81, e81, e84));
    out[i + 9216] = (uint)r21.s5;
    out[i + 9344] = (uint)(r21.s8 >> 32);
    out[i + 9472] = (uint)(r21.s7 >> 32);
    out[i + 9600] = (uint)(r21.sb >> 32);
  }
  {
    uint x85 = in[(i + 45) % 128];
    int e85 = as_int((uint)(((x85 >> 0 >> (x85 & 31)) ^ -(uint)((x85 >> 6) & 1)) + ((x85 >> 7) & 1)));
    uint x86 = in[(i + 18) % 128];
    int e86 = as_int((uint)(((4294967295u >> (x86 & 17)) ^ -(uint)((x86 >> 6) & 1)) + ((x86 >> 7) & 1)));
    uint x87 = in[(i + 62) % 128];
    int e87 = as_int((uint)(((4294967295u >> (x87 & 31)) ^ -(uint)((x87 >> 6) & 1)) + ((x87 >> 7) & 1)));
    uint x88 = in[(i + 95) % 128];
    int e88 = as_int((uint)(((4294967295u >> (x88 & 17)) ^ -(uint)((x88 >> 6) & 1)) + ((x88 >> 7) & 1)));
    int16 r22 = max((int16)(e85, e87, e86, e87, e86, e85, e85, e88, e87, e87, e86, e87, e85, e86, e87, e86), (int16)(e86, e86, e87, e88, e85, e88, e88, e85, e85, e86, e88, e85, e87, e88, e87, e88));
    out[i + 9728] = (uint)r22.sf;
    out[i + 9856] = (uint)r22.s1;
    out[i + 9984] = (uint)r22.s1;
    out[i + 10112] = (uint)r22.se;
  }
  {
    uint x89 = in[(i + 67) % 128];
    char e89 = as_char((uchar)(((255u >> (x89 & 5)) ^ -(uint)((x89 >> 6) & 1)) + ((x89 >> 7) & 1)));
    uint x90 = in[(i + 21) % 128];
    char e90 = as_char((uchar)(((255u >> (x90 & 7)) ^ -(uint)((x90 >> 6) & 1)) + ((x90 >> 7) & 1)));
    uint x91 = in[(i + 125) % 128];
    char e91 = as_char((uchar)(((x91 >> 24 >> (x91 & 5)) ^ -(uint)((x91 >> 6) & 1)) + ((x91 >> 7) & 1)));
    uint x92 = in[(i + 52) % 128];
    char e92 = as_char((uchar)(((255u >> (x92 & 5)) ^ -(uint)((x92 >> 6) & 1)) + ((x92 >> 7) & 1)));
    char16 r23 = max((char16)(e89, e90, e89, e91, e92, e91, e89, e91, e89, e89, e92, e91, e90, e89, e90, e90), (char16)(e90, e90, e91, e90, e90, e92, e92, e92, e90, e91, e91, e92, e89, e91, e91, e91));
    out[i + 10240] = (uint)r23.s0;
    out[i + 10368] = (uint)r23.sb;
    out[i + 10496] = (uint)r23.s5;
    out[i + 10624] = (uint)r23.s9;
  }
}
"""
b1 = buffer size=512 data=212
b2 = buffer size=45120 data=156
set_args k b2,b1
launch k size=124 local=124
read b1
read b2 flush=yes
