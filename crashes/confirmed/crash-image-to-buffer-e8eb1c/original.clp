clfuzz 1
b11 = buffer size=261055
retain b11
on_destroy b11
d14 = partition equally=yes
x13 = context partition=d14 devices=1
b15 = buffer size=4200 data=249
fill b15 pattern=0x12375c81 offset=64 size=2052
v16 = svm size=4200 fine=yes
svm_write v16 data=143 flush=yes
svm_migrate v16 flags=CONTENT_UNDEFINED size=1 event=e17
q18 = queue
i20 = image size=16,8 data=135 modern=yes
m21 = map_image i20
unmap m21
m22 = map_image i20
unmap m22 wait=e17 event=e27
migrate i20,b15 queue=q18 wait=e27 event=e26
i28 = image size=16,8 data=135 modern=yes
migrate i28,b15 wait=e26,e17,e27 event=e29
b30 = buffer size=4790 data=2
retain b30
m31 = map b30 flags=WRITE
unmap m31
s33 = sub_buffer b30 origin=512 size=4278 flags=READ_WRITE|HOST_WRITE_ONLY
i34 = image size=1024,8 flags=COPY_HOST_PTR|HOST_WRITE_ONLY data=135 modern=yes
retain i34
read_image i28 origin=15,4 region=1,2 row_pitch=12 event=e39 flush=yes
write s33 offset=3841 size=256 data=108 queue=q18 wait=e17,e39,e29
b40 = buffer size=2395 data=2
s42 = sub_buffer b40 origin=1792 size=223
release s42
migrate b40,s33,b15 queue=q18 wait=e26,e17,e39,e27
i43 = image size=16,8 data=135 modern=yes
on_destroy i43
m44 = map_image i43 flags=WRITE
unmap m44
svm_read v16 size=256 wait=e26,e27,e39 edge=yes
m46 = map_image i43
b49 = buffer size=19160 data=2
m50 = map b49 flags=WRITE_INVALIDATE_REGION
unmap m50
svm_fill v16 pattern=0x27 size=4198 queue=q18 wait=e29 event=e52
m53 = map b49 size=33
i54 = image size=1024,16 data=135 modern=yes
i58 = image size=1024,16
copy_image i54 i58 source_origin=22,8 target_origin=0,5 region=1,2 queue=q18 event=e59
b60 = buffer size=2395 data=2
i61 = image size=16,8 flags=WRITE_ONLY|HOST_WRITE_ONLY data=135 modern=yes
retain i61
m63 = map_image i61 flags=WRITE
unmap m63
svm_host_copy size=256 data=249 queue=q18 wait=e27,e29,e26,e59,e39 event=e70
b73 = buffer size=2651 flags=COPY_HOST_PTR data=2 edge=yes
retain b73
on_destroy b73
m74 = map b73 flags=WRITE
unmap m74
b71 = sub_buffer b73 origin=256 size=2395
i76 = image size=16,8 flags=HOST_READ_ONLY data=135 modern=yes
retain i76
m82 = map_image i76 origin=5 region=2,5 queue=q18 wait=e27 event=e83
b84 = buffer size=2395 data=2
on_destroy b84
x86 = context
retain x86
i87 = image size=15,1,2 type=IMAGE3D channel=UNORM_INT8 flags=COPY_HOST_PTR data=151 row_pitch=96
b88 = buffer size=2047 data=145
copy b88 b88 source_offset=28 target_offset=36 size=8
write_image i87 origin=0,0,1 region=1 slice_pitch=12 data=173 event=e89 blocking=no
release b88
v91 = svm size=4196
svm_write v91 data=50 event=e92
m90 = svm_map v91 offset=1663 size=4 event=e93
unmap m90 wait=e93
read_image i87 origin=9 region=3 slice_pitch=36 event=e95
i98 = image size=16,8 flags=READ_ONLY data=135 modern=yes
read_image i87 wait=e89,e93,e92,e95 event=e103
svm_read v91 wait=e89
read_image i98 wait=e92,e93
use
read b11 event=e104
use x13
read b15
svm_read v16 queue=q18 wait=e29,e52 event=e105
read_image i20 queue=q18
read_image i28 queue=q18 wait=e105,e52
read b30 queue=q18 wait=e105,e83
b106 = buffer size=32768
read b40 wait=e59,e83,e29,e27
read b49 queue=q18 wait=e70 event=e108
read_image i54 wait=e83,e108,e52,e59 flush=yes
read_image i58 queue=q18
read b60 queue=q18 wait=e26,e29,e70,e83,e108,e39
b109 = buffer size=512
read_image i76 queue=q18 event=e110
read b84 wait=e105 event=e111
use x86
