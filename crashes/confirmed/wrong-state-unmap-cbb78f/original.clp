clfuzz 1
d13 = partition equally=yes
x14 = context partition=d13 devices=0,1
q15 = queue device=1
b16 = buffer size=65536 data=111
on_destroy b16
m17 = map b16 size=1
unmap m17 queue=q15 event=e19 flush=yes
m18 = map b16 size=8184
unmap m18 queue=q15
m21 = map b16 size=8184
q23 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE device=1
unmap m21 queue=q23 event=e22
m24 = map b16 size=8184
b26 = buffer size=65536 data=111
unmap m24 queue=q15 event=e25
d28 = partition equally=yes
x29 = context partition=d28 devices=0,1
b30 = buffer size=65536 flags=ALLOC_HOST_PTR|COPY_HOST_PTR|HOST_WRITE_ONLY data=111
m32 = map b30 flags=WRITE
unmap m32
marker event=e38
copy_rect b30 b30 region=2,256 source_origin=1,0,1 source_row_pitch=3 source_slice_pitch=777 target_origin=1,256,1 target_row_pitch=3 target_slice_pitch=777 wait=e38 event=e39
d41 = partition equally=yes
x42 = context partition=d41 devices=0,1
b45 = buffer size=321664 flags=READ_ONLY|COPY_HOST_PTR|HOST_READ_ONLY data=111
on_destroy b45
b43 = sub_buffer b45 origin=59520 size=262144
m47 = map b43 size=8184
marker event=e49
d50 = partition equally=yes
x51 = context partition=d50 devices=0,1
b52 = buffer size=32768 data=111
m54 = map b52 size=32736
i57 = image size=1,2 type=IMAGE2D_ARRAY order=RA channel=SIGNED_INT32 flags=COPY_HOST_PTR data=203 row_pitch=16
read_image i57 region=1 slice_pitch=32 event=e58 flush=yes
d59 = partition equally=yes
x60 = context partition=d59 devices=0,1
b62 = buffer size=204416 data=111
m63 = map b62 flags=WRITE_INVALIDATE_REGION
unmap m63
b61 = sub_buffer b62 origin=65152 size=139264
q65 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE device=1
m66 = map b61 size=139128
d68 = partition equally=yes
x69 = context partition=d68 devices=0,1
b70 = buffer size=32768 data=111
retain b70
m71 = map b70 flags=READ|WRITE
unmap m71
i72 = image size=17,1,3 type=IMAGE2D_ARRAY order=INTENSITY channel=SNORM_INT16 flags=COPY_HOST_PTR data=95 row_pitch=34
m73 = map b70 size=8184
v76 = svm size=256
svm_write v76 data=155
svm_fill v76 pattern=0xbee3082d offset=172 size=64 event=e77
d78 = partition equally=yes
x79 = context partition=d78 devices=0,1
b80 = buffer size=131072 flags=WRITE_ONLY|USE_HOST_PTR data=111
m82 = map b80 flags=WRITE
unmap m82
m84 = map b80 offset=4 size=1
m85 = map b80 size=8184
marker event=e87
barrier wait=e87 event=e97
d98 = partition equally=yes
x99 = context partition=d98 devices=0,1
b100 = buffer size=262144 data=111
s101 = sub_buffer b100 origin=156416 size=105728 flags=HOST_NO_ACCESS
s102 = sub_buffer b100 origin=0 size=262144 flags=HOST_NO_ACCESS
i103 = image size=32 type=IMAGE1D_BUFFER order=RG channel=SNORM_INT8 buffer=s102
m104 = map b100 size=48550
unmap m104
m105 = map b100 size=8184
read b100
use x14
read b16 queue=q23 wait=e25,e22 event=e107
read b26
use x29
b108 = buffer size=65536
copy b30 b108 event=e109
read b108 event=e110
use x42
read b45 wait=e49
use x51
read b52 wait=e58
read_image i57 wait=e58 flush=yes
use x60
read b62 queue=q65
use x69
read_image i72 wait=e77 event=e111
svm_read v76 wait=e77,e111 event=e112
