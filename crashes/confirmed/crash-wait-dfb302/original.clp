clfuzz 1
d65 = partition equally=yes
x66 = context partition=d65 devices=0,1
q67 = queue device=1
b68 = buffer size=525350 data=109
m69 = map b68 flags=WRITE_INVALIDATE_REGION offset=67963 size=272251 queue=q67
unmap m69 event=e70
write_rect b68 region=525350 row_pitch=525350 data=214 queue=q67 wait=e70
read b68 queue=q67
d71 = partition equally=yes
x72 = context partition=d71 devices=0,1
q73 = queue device=1
b74 = buffer size=546470 flags=ALLOC_HOST_PTR|COPY_HOST_PTR data=122
m75 = map b74 flags=WRITE_INVALIDATE_REGION
unmap m75
s76 = sub_buffer b74 origin=21120 size=525350
on_destroy s76
v77 = svm size=2047 fine=yes alignment=1
svm_write v77 data=159 queue=q73 event=e78
u79 = user_event
m80 = map s76 flags=WRITE_INVALIDATE_REGION offset=67963 size=272251 wait=e78,u79 event=e81 blocking=no
status e81
complete u79
u82 = user_event
wait e81
unmap m80 queue=q73 wait=e81,e78,u82 event=e83
m84 = map s76 flags=WRITE size=262143 queue=q73 wait=u82 blocking=no
marker queue=q73 event=e85
status e83
status e85
complete u82
release b74
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
marker queue=q73 event=e86
finish q73
i88 = image size=31 type=IMAGE1D_BUFFER order=R channel=SNORM_INT16 buffer=s76
unmap m84 queue=q73 wait=u79 event=e90
m87 = map_image i88 region=31 queue=q73 wait=e83,u82 event=e89 flush=yes
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
finish q73
read s76 offset=6145 size=16 wait=e89,e81,u79,u82
finish q73
finish q73
finish q73
finish q73
read s76 size=28672 queue=q73
finish q73
finish q73
finish q73
finish q73
svm_write v77 offset=9 size=2037 data=74 queue=q73 blocking=no
finish q73
svm_queued_free v77 queue=q73 wait=u79 event=e93
finish q73
finish q73
v94 = svm size=256 fine=yes
svm_write v94 data=186 queue=q73 event=e95
svm_queued_free v94 queue=q73 event=e96
finish q73
finish q73
finish q73
b97 = buffer size=2049 data=7
copy_rect s76 b97 region=112,2 source_origin=0,0,2 source_row_pitch=112 source_slice_pitch=560 target_origin=151,0,3 target_row_pitch=255 queue=q73 wait=e93,e89 event=e98
finish q73
unmap m87 queue=q73
image_from_buffer i88 b97 origin=3 region=1 offset=1622 queue=q73 event=e99
finish q73
image_to_buffer i88 b97 origin=16 region=2 offset=64 queue=q73
finish q73
svm_host_copy size=257 data=125 queue=q73 event=e100
finish q73
read s76 queue=q73
read_image i88 queue=q73 wait=e83,e95 event=e101
read b97 queue=q73
read s76 queue=q73
read_image i88 queue=q73 event=e102
