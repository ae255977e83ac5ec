clfuzz 1
b1 = buffer size=722 flags=WRITE_ONLY|ALLOC_HOST_PTR|COPY_HOST_PTR data=83
s1 = sub_buffer b1 origin=256 size=466
c1 = command_buffer flags=SIMULTANEOUS_USE_KHR
copy s1 s1 source_offset=91 target_offset=2 size=89 queue=c1 event=e1
u12 = user_event
k13 = kernel affine
set_args k13 s1,data:230
launch k13 size=7 local=1 wait=u12 event=e14 flush=yes
launch k13 size=64 wait=u12
launch k13 offset=2 event=e15
launch k13 event=e16 flush=yes
barrier queue=c1 event=e17
copy s1 s1 source_offset=91 target_offset=2 size=89 queue=c1 event=e18
barrier event=e19
i20 = image size=2 type=IMAGE1D channel=UNSIGNED_INT16 flags=ALLOC_HOST_PTR|HOST_NO_ACCESS
b23 = buffer size=256 data=185
copy b23 s1 target_offset=127 size=1
barrier queue=c1 event=e24
q26 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE modern=yes
barrier queue=q26 event=e25
barrier queue=c1 event=e27
barrier queue=q26
k28 = kernel copy_bytes
b29 = buffer size=256 data=3
set_args k28 b23,b29
launch k28 task=yes wait=e16,u12,e19 event=e30
launch k28 size=128 local=64 queue=q26 wait=e30,u12,e14
barrier queue=q26
launch k28 size=256 local=1 queue=q26 wait=u12,e30 event=e31
barrier queue=c1 event=e32
copy s1 s1 source_offset=91 target_offset=2 size=89 queue=c1 event=e33
barrier queue=c1 event=e34
barrier queue=q26
copy s1 s1 source_offset=91 target_offset=2 size=89 queue=c1 event=e35
barrier event=e36
copy b23 b29 size=256 queue=q26 wait=u12 event=e38
barrier queue=c1 event=e39
barrier queue=c1 event=e40
i41 = image size=2 type=IMAGE1D channel=UNSIGNED_INT16
copy_image i20 i41 source_origin=1 target_origin=1 region=1 queue=q26 wait=e38
copy s1 s1 source_offset=91 target_offset=2 size=89 queue=c1 event=e42
barrier queue=c1 event=e43
launch k13 size=116 offset=0 local=1 wait=u12
launch k13 size=48 offset=0 local=16 wait=e25 event=e44
launch k13 queue=q26 wait=u12,e44
barrier queue=q26 event=e45
barrier queue=c1 event=e46
barrier queue=q26 wait=e14 event=e47
set_args k28 b29,b23
launch k28 size=24 offset=0 local=1 queue=q26 wait=u12
barrier queue=q26
launch k28 size=80 local=1 queue=q26 wait=u12,e15,e38,e30 event=e48
copy b1 b29 source_offset=12 target_offset=254 size=1 wait=e31,e38,e48
barrier queue=c1 event=e50
copy s1 s1 source_offset=91 target_offset=2 size=89 queue=c1 event=e51
barrier legacy=yes queue=c1 event=e52
v53 = svm size=256 alignment=1
svm_write v53 data=171 queue=q26 event=e54 blocking=no
complete u12
barrier queue=q26
svm_write v53 size=254 data=93 queue=q26 event=e55
barrier queue=c1 event=e56
status e30
barrier legacy=yes queue=c1 event=e57
q59 = queue modern=yes
barrier queue=q59 event=e58
barrier queue=c1 event=e60
launch k13 size=48 local=16 event=e62
launch k13 size=8 offset=0 local=1 queue=q59 wait=e14,e15,e16,e44,e62 event=e63
copy s1 b29 source_offset=1 target_offset=2 size=253 queue=q59 wait=e55 event=e65
barrier queue=c1 event=e66
barrier queue=q59 event=e67
read b1 wait=e63
b68 = buffer size=16
image_to_buffer i20 b68
read b68
read b23
read b29 wait=e65
read_image i41
svm_read v53
