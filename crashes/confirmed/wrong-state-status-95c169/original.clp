clfuzz 1
v1 = svm size=4200 fine=yes
svm_write v1 data=73 event=e1
svm_migrate v1 size=513
b1 = buffer size=4 flags=COPY_HOST_PTR data=33
finish
svm_write v1 size=4200 data=156
svm_copy v1 v1 source_offset=2 target_offset=2101 size=2099
svm_host_copy size=256 data=213 event=e2
b2 = buffer size=256 flags=USE_HOST_PTR data=52
svm_write v1 size=4096 data=150
fill b2 pattern=0x3b3b3b3b offset=68 size=4
migrate b2 flags=CONTENT_UNDEFINED
svm_fill v1 pattern=0x71d63ba0 offset=2048 size=304 event=e3
svm_migrate v1 flags=HOST size=2919 event=e4
svm_read v1 event=e5
read b1
read b2 offset=64
read b1
read b2 event=e6
read b2 edge=yes
marker wait=e3 event=e7 flush=yes
read b1
read b2
read b1
read b2
read b2
read b2 blocking=no
read b2
migrate b2 wait=e1,e3 event=e8
read b2
read b2
read b2 wait=e1 event=e9 flush=yes
read b2 event=e10
m1 = map b2 size=8
read b2
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
read b1
read b2 size=127 queue=q1 blocking=no
q2 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE modern=yes
read b2 queue=q2
read b2 size=96 queue=q2 event=e11
read b1
read b2 queue=q1 event=e12
i1 = image size=512 type=IMAGE1D channel=SIGNED_INT32 flags=READ_WRITE|COPY_HOST_PTR data=147 row_pitch=8304
read_image i1 origin=376 region=20 queue=q2 event=e13 blocking=no
read b1 size=3 queue=q2 blocking=no
read b2
read b1
read b2 queue=q2 wait=e13,e4,e9 event=e14 flush=yes
read b2 skew=1
read b1
read b2 queue=q2 event=e15
s1 = sub_buffer b2 origin=0 size=1
release s1
read b2
read b1
read b2 queue=q2 wait=e10 event=e16
read b2 size=2 queue=q2 blocking=no
read b2 queue=q1 wait=e4,e6,e11,e2,e14,e1,e12,e7
u1 = user_event
read_image i1 wait=e3,u1 blocking=no
complete u1
svm_host_copy size=256 data=89 queue=q2 event=e17 edge=yes
read_image i1 wait=e3
read b2 queue=q1 wait=e4,e6,e11,e2,e14,e1,e12,e7
q3 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
read_image i1 queue=q3 wait=e3
read b2 queue=q1 wait=e4,e6,e11,e2,e14,e1,e12,e7
read_image i1 wait=e3 flush=yes
read_image i1 wait=e3 flush=yes
read_image i1 queue=q3 event=e18
read_image i1 wait=e3 flush=yes
read_image i1 wait=e3 flush=yes
read_image i1 wait=e3
read b2 queue=q1 wait=e4,e6,e11,e2,e14,e1,e12,e7
read_image i1 wait=e3
read_image i1 wait=e3
read_image i1 wait=e5,e11 event=e19
barrier queue=q2
read_image i1 queue=q2
read_image i1 origin=495 region=17 queue=q3 wait=e13,e7
b3 = buffer size=3468 data=179
unmap m1 queue=q3 wait=e11
finish q1
barrier queue=q3
u2 = user_event
write b3 size=255 data=93 queue=q1 wait=u2,e13 flush=yes blocking=no
barrier queue=q2 event=e187
barrier queue=q3 wait=u2
barrier legacy=yes queue=q3 wait=u2
marker queue=q3 wait=e14 event=e188
barrier legacy=yes queue=q3 wait=u2
barrier queue=q3 wait=u2
barrier queue=q3 wait=u2
barrier queue=q3 wait=u2
barrier queue=q3 wait=e15
barrier queue=q3 wait=u2 event=e190
barrier queue=q3 wait=u2
barrier legacy=yes queue=q3 wait=u2
barrier queue=q3 wait=u2
barrier legacy=yes queue=q3 wait=u2
barrier queue=q3
marker queue=q3 event=e194
barrier queue=q3 wait=u2
barrier legacy=yes queue=q3 wait=u2
barrier queue=q1
fill b3 pattern=0x5f size=1 queue=q1
barrier queue=q3 wait=u2
barrier queue=q1
image_to_buffer i1 b3 origin=379 region=129 offset=48 queue=q1
barrier queue=q3 wait=u2
barrier legacy=yes queue=q3 wait=u2
barrier queue=q1
barrier queue=q2 wait=u2
marker queue=q2 wait=u2 event=e197
barrier queue=q3 wait=u2 event=e198
barrier legacy=yes queue=q3 wait=u2
status e188
status e190
status e194
status e197
status e198
complete u2
read b3 queue=q1 flush=yes
