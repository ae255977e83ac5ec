clfuzz 1
q1 = queue
query context CONTEXT_PROPERTIES
i1 = image size=2,4,2 type=IMAGE2D_ARRAY channel=SIGNED_INT8 flags=ALLOC_HOST_PTR
u1 = user_event
k1 = kernel copy_bytes
b1 = buffer size=256 data=153
flush
thread
  complete u1
  query q QUEUE_REFERENCE_COUNT sized=yes
  query q QUEUE_DEVICE
  query q QUEUE_REFERENCE_COUNT sized=yes
  b2 = buffer size=65536 flags=COPY_HOST_PTR data=202
  write_rect b1 region=1,2 origin=0,1,4 host_origin=0,7,64 data=26 event=e1 flush=yes edge=yes
  i2 = image size=3 type=IMAGE1D_BUFFER order=R channel=SIGNED_INT8 buffer=b1
  write b2 offset=65535 size=1 data=151 wait=u1 event=e2 blocking=no
  set_args k1 b1,b2
  finish
  read_image i2 region=1 row_pitch=1 wait=e2 blocking=no edge=yes
  read b2 flush=yes
  k2 = kernel_of k1
  i3 = image size=12,1,5 type=IMAGE3D channel=UNORM_INT16 flags=READ_WRITE
  read b1 offset=3 size=128 event=e4 blocking=no
  query i2 IMAGE_ELEMENT_SIZE
  query i2 IMAGE_ARRAY_SIZE sized=yes
  query i2 IMAGE_DEPTH
  read_image i3 event=e5
  s2 = sub_buffer b2 origin=2048 size=256
  launch k2 size=256 local=64
  launch k2 size=256 local=64 event=e6
  copy b2 b2 source_offset=2047 target_offset=39881 size=25655
join
read b1 event=e7
read b2
copy s2 b1 size=256 event=e8
read_rect s2 region=1,9 origin=0,15,2 slice_pitch=12 host_origin=1,8,63 host_row_pitch=1 event=e9
image_to_buffer i3 s2 origin=7,0,4 region=2 offset=32 wait=e8 event=e10
fill_image i3 colour=0.0009918,1,5.95e-05,1 origin=6,0,4 region=1 queue=q1 wait=e6,e7,e4,e8,u1,e2,e10 event=e11
read_image i1 queue=q1 wait=e2
read_image i3 queue=q1 event=e13
read_image i3 origin=0,0,3 region=12 event=e14 blocking=no
status e13
status e10
k105 = kernel_of k2
query k1 KERNEL_CONTEXT sized=yes
query k1 KERNEL_COMPILE_WORK_GROUP_SIZE
query k1 KERNEL_CONTEXT
launch k105 size=252 local=4 flush=yes
launch k105 size=256 local=16 event=e106
query e11 EVENT_COMMAND_TYPE
query e11 EVENT_CONTEXT sized=yes
thread
  b107 = buffer size=259
  b108 = buffer size=256 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=93
thread
  b109 = buffer size=259
  b110 = buffer size=256 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=93
thread
  b111 = buffer size=259
  b112 = buffer size=256 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=93
thread
  b113 = buffer size=259
  b114 = buffer size=256 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=93
join
read b1
read b2 flush=yes
read b107 event=e115
read b108 queue=q1 wait=e115,e1,e106,u1,e7,e6,e8 event=e116
read b109 queue=q1 wait=e7 event=e117
read b110 queue=q1 event=e118 flush=yes
read b111 queue=q1
read b112 queue=q1
read b113 queue=q1 wait=e13,e9
read b114 queue=q1 event=e119
