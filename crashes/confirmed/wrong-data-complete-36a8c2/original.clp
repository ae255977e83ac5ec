clfuzz 1
setting "POCL_CPU_MAX_CU_COUNT=5"
setting "POCL_DEVICES=basic"
setting "POCL_PREGION_VALUE_REMAT=0"
setting "POCL_VECTORIZER_FORCE_VECTOR_WIDTH=16"
setting "POCL_WORK_GROUP_METHOD=loops"
setting "POCL_WORK_GROUP_SPECIALIZATION=0"
k = kernel code="""
typedef union { uchar m1[4]; uint m2; } U1_3;
typedef union { uint m3[4]; uint m4[4]; } U2_3;
kernel void test_3(global uint out[1424], const global uint in[128], constant U1_3 given1[10], uint a, uint b) {
  uint i = get_global_id(0);
  {
    global uint *row1 = out + 0 + i * 6;
    uint x1 = row1[a % 6];
    if ((x1 & 2) != 0) {
      if (in[96] > row1[393217u % 6]) return;
      row1[b % 6] |= x1;
    } else {
      global uint *p3 = &row1[3];
      if ((0u >> given1[(row1[(i | i) % 6] ^ row1[1u % 6]) % 10].m2) <= in[x1 % 128]) p3 = row1 + 4;
      global uchar *p4 = (global uchar *)p3;
      const global uint *p5 = &in[117];
      if ((uint)p4[1] / (uint)94 != row1[given1[5].m2 % 6]) p5 = &in[4];
      const global uchar *p6 = (const global uchar *)p5;
      global uchar *table1[4] = {p4, &p4[x1 % 2], &p4[row1[(uint)p6[3] % 6] % 4], p4 + 129u % 4};
      out[i + 768] = (uint)*table1[in[x1 % 128] / ((row1[(uint)*table1[0] % 6] & (uint)63) + (uint)1) % 4];
      U2_3 s1 = {{93}};
      out[i + 896] = (255u ^ (uint)given1[2048u % 10].m1[1]) < (uint)p4[0] ? 1u : s1.m3[row1[1] % (uint)54 % 4] ^ x1;
      if (i < 8) x1 = 129u / (uint)98;
    }
    constant U1_3 *table2[4] = {&given1[4u % 8], given1 + 0, &given1[8], &given1[(i >> x1) % 10]};
    out[i + 1024] = (uint)table2[table2[63u % 4]->m2 % 4]->m1[b % 4];
    uint x2 = 11u;
    constant uchar *p7 = &given1[6].m1[2];
    if (i < 3) p7 = &given1[9].m1[117u % 4];
    if (i != 3) {
      if (i >= 2u) x1 |= 216u;
    }
    out[i + 1152] = x1;
    out[i + 1280] = x2;
  }
}
"""
v1 = svm size=256
svm_fill v1 pattern=0x3c6186abd0f51a3f6489aed3f81d42678cb1d6fb20456a8fb4d9fe23486d92b7dc01264b7095badf04294e7398bde2072c51769bc0e50a2f54799ec3e80d32577ca1c6eb10355a7fa4c9ee13385d82a7ccf1163b6085aacff4193e6388add2f71c41668bb0d5fa1f44698eb3d8fd22476c91b6db00254a6f94b9de03284d7297 offset=128 size=128
b2 = buffer size=171 data=195
copy b2 b2 source_offset=8 target_offset=55 size=47 event=e3
copy b2 b2 source_offset=44 target_offset=78 size=34
b4 = buffer size=5696 data=119
b5 = buffer size=512 data=195
set_args k b4,b5,v1+36,4,39
i6 = image size=2,1,4 type=IMAGE3D order=ARGB channel=UNORM_INT8 flags=COPY_HOST_PTR data=92 slice_pitch=32
u7 = user_event
copy b2 b2 source_offset=44 target_offset=78 size=34 wait=u7
thread delay=2000
  complete u7
thread
  b8 = buffer size=57 flags=READ_WRITE|ALLOC_HOST_PTR
  copy b8 b8 source_offset=32 target_offset=16 size=16
  write_image i6 origin=1 region=1,1,2 slice_pitch=4 data=231 event=e10
thread
  b11 = buffer size=57 flags=READ_WRITE|ALLOC_HOST_PTR
  copy b11 b11 source_offset=32 target_offset=16 size=16
join
b13 = buffer size=4199 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=81 edge=yes
s15 = sub_buffer b13 origin=1536 size=3
s16 = sub_buffer b4 origin=1920 size=8 flags=READ_WRITE
s17 = sub_buffer b4 origin=2048 size=15
thread
  b18 = buffer size=65536 flags=COPY_HOST_PTR data=13 skew=79 modern=yes
  q19 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
  svm_migrate v1 flags=HOST size=159 event=e20
thread
  b21 = buffer size=65536 flags=COPY_HOST_PTR data=13 skew=79 modern=yes
  q22 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
join
fill b8 pattern=0x2348 offset=46 size=10
copy_image i6 i6 source_origin=1 target_origin=1,0,1 region=1
m24 = svm_map v1 flags=READ|WRITE size=1 blocking=no
finish
unmap m24
svm_read v1 event=e25
read b2
read b4
read b5 flush=yes
read_image i6
read b8 event=e26
read b11
read b13
read b18
read b21
