clfuzz 1
repeat 200 leaks=yes
  q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE
  b1 = buffer size=1024 flags=USE_HOST_PTR data=104
  s1 = sub_buffer b1 origin=128 size=896
  on_destroy s1
  b33 = buffer size=8192 data=164
  read_rect b33 region=130 origin=130,8,4 host_origin=3 host_row_pitch=512 host_slice_pitch=512 blocking=no edge=yes
  on_destroy b33
  query b33 MEM_REFERENCE_COUNT
  query b33 MEM_MAP_COUNT sized=yes
  i34 = image size=17,8,2 type=IMAGE2D_ARRAY order=R channel=UNSIGNED_INT32 flags=READ_WRITE|COPY_HOST_PTR|HOST_NO_ACCESS data=200 slice_pitch=612
  fill_image i34 colour=67108865,894382171,2147483649,4294967295 origin=8,3,1 region=1 event=e35
  read b33
  b38 = buffer size=1024 flags=USE_HOST_PTR data=104
  on_destroy s1
  release b33
  flush
  m40 = map s1 offset=65 size=4
  retain s1
  read b38 size=1
  query i34 IMAGE_WIDTH sized=yes
  query i34 IMAGE_ROW_PITCH
  query i34 IMAGE_NUM_SAMPLES
  query i34 MEM_MAP_COUNT sized=yes
  unmap m40
  migrate s1 wait=e35
  copy_rect b38 b1 region=4,14,8 source_origin=0,7,1 source_slice_pitch=64 target_row_pitch=4
  release q1
  read b1 flush=yes
  b41 = buffer size=1088
  image_to_buffer i34 b41 wait=e35 event=e42 flush=yes
  read b41
  read b38 event=e43 flush=yes
  read b38 offset=3 size=1 wait=e43 blocking=no skew=4095
  query i34 IMAGE_HEIGHT
  query i34 IMAGE_DEPTH
  query i34 IMAGE_ARRAY_SIZE sized=yes
  query i34 IMAGE_NUM_MIP_LEVELS
  u44 = user_event
  s45 = sub_buffer b41 origin=1024 size=41
  b46 = buffer size=4200 flags=COPY_HOST_PTR data=222
  copy b38 s1 source_offset=15 target_offset=61 size=44 wait=u44
  v47 = svm size=256
  svm_write v47 data=15 event=e48 blocking=no
  svm_fill v47 pattern=0x9abfe4092e53789dc2e70c31567ba0c5 size=128 wait=e42,u44
  b49 = buffer size=4095 flags=COPY_HOST_PTR data=123
  complete u44
  read b1
  b52 = buffer size=1088
  image_to_buffer i34 b52
  read b52 event=e53
  read b46
  svm_read v47 event=e56
  read b49 event=e59
end
