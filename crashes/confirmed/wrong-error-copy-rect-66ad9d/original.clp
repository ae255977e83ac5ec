clfuzz 1
b6 = buffer size=16384 data=105
retain b6
m7 = map b6 flags=WRITE
unmap m7
b5 = sub_buffer b6 origin=0 size=16384
m8 = map b5 flags=WRITE
unmap m8
s9 = sub_buffer b6 origin=128 size=16256
release b6
m10 = map b5 offset=2 size=9
q12 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
k13 = kernel copy_bytes
set_args k13 b5,b5
unmap m10 event=e14
launch k13 size=2 flush=yes
finish
launch k13 size=17 local=1 queue=q12 wait=e14 event=e15
barrier queue=q12
copy_rect b5 b5 region=1,2,7 source_origin=0,0,7 target_origin=0,35 queue=q12 event=e11
copy_rect b5 b5 region=1,2,7 source_origin=0,0,7 source_slice_pitch=21 target_origin=0,35 target_slice_pitch=21 wait=e15,e11 event=e16
b18 = buffer size=256 data=105
write_rect b18 region=2,1,7 origin=15,0,1 row_pitch=32 slice_pitch=32 host_row_pitch=40 host_slice_pitch=40 data=115 queue=q12 wait=e11,e16,e14,e15 event=e19 flush=yes
copy_rect b5 b5 region=1,2,7 source_origin=0,0,7 target_origin=0,35 event=e17
marker queue=q12 wait=e14,e15,e17 event=e21
marker wait=e14,e19,e16 event=e22
marker wait=e15,e22,e21 event=e23
marker queue=q12 event=e24
marker queue=q12 wait=e22,e21 event=e25
marker queue=q12 event=e26
marker queue=q12 wait=e15 event=e27
marker queue=q12 wait=e19,e14,e17 event=e28
marker wait=e26,e21,e28 event=e29
marker wait=e28 event=e30 flush=yes
launch k13 size=160 local=1 wait=e16,e26,e27,e17 event=e31
launch k13 size=16384 local=1 queue=q12 wait=e21,e31 event=e32
copy_rect b5 b5 region=1,2,7 source_origin=0,0,7 target_origin=0,35 wait=e14,e15,e11,e16,e19,e32
i34 = image size=99 type=IMAGE1D order=BGRA channel=SIGNED_INT8 flags=COPY_HOST_PTR|HOST_READ_ONLY data=16 modern=yes
copy_rect b5 b5 region=1,2,7 source_origin=0,0,7 target_origin=0,35 wait=e29 event=e33
q36 = queue
v38 = svm size=768 fine=yes
svm_write v38 data=238 queue=q36 wait=e29,e31,e16,e33,e27,e14 flush=yes
m37 = svm_map v38 flags=WRITE_INVALIDATE_REGION offset=255 size=5 queue=q36 wait=e25,e14,e26,e23,e30,e24,e19,e11
store m37 data=18
unmap m37 queue=q36 event=e39
copy_rect b5 b5 region=1,2,7 source_origin=0,0,7 target_origin=0,35 queue=q36 event=e35
b40 = buffer size=256 data=105
set_args k13 b40,b40
launch k13 size=112 local=16 queue=q36 flush=yes
launch k13 size=16 local=16 queue=q36 wait=e11,e31,e24
launch k13 size=64 local=1 queue=q36 wait=e16,e14,e28,e27 event=e42
copy_rect b40 b40 region=1,2,7 source_origin=0,0,7 target_origin=0,35 wait=e22,e42
s43 = sub_buffer b40 origin=0 size=256 flags=READ_ONLY
q45 = queue properties=PROFILING_ENABLE
read_rect b18 region=1,1,127 origin=0,0,1 row_pitch=1 slice_pitch=2 host_row_pitch=4 wait=e22 event=e46 blocking=no
finish
copy_rect b40 b40 region=1,2,7 source_origin=0,0,7 target_origin=0,35 queue=q45 wait=e42 event=e44
set_args k13 v38,s9
svm_declare k13 v38
launch k13 size=768 local=16 queue=q45 wait=e33,e24,e30 event=e48
launch k13 size=7 local=1 queue=q45 wait=e31,e35,e19,e30
launch k13 size=2 queue=q45 wait=e44,e21,e28,e48 event=e49
launch k13 size=2 queue=q12 wait=e14,e48,e49
copy_rect b40 b40 region=1,2,7 source_origin=0,0,7 target_origin=0,35 wait=e23,e24,e25,e26,e27,e44 event=e47
migrate b40 queue=q45 wait=e47 event=e51
copy_rect b40 b40 region=1,2,7 source_origin=0,0,7 target_origin=0,35 wait=e51 event=e50
read b6
read b18
read_image i34
barrier queue=q12
svm_read v38 queue=q12
read b40
