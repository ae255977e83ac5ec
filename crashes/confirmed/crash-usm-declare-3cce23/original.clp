clfuzz 1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE|PROFILING_ENABLE
b1 = buffer size=1024 flags=USE_HOST_PTR data=104
s1 = sub_buffer b1 origin=128 size=896
on_destroy s1
s2 = sub_buffer b1 origin=128 size=896
s3 = sub_buffer b1 origin=384 size=129 flags=READ_ONLY
release s3
s4 = sub_buffer b1 origin=256 size=63 flags=READ_WRITE
fill s1 pattern=0xe70c31567ba0c5ea0f34597ea3c8ed12 offset=64 size=16 queue=q1 event=e1
b2 = buffer size=4 data=13
copy b2 s1 source_offset=1 target_offset=511 size=1 queue=q1 wait=e1 event=e2
write_rect s1 region=1,1,128 origin=1,8 host_origin=3 host_row_pitch=4 host_slice_pitch=4 data=48 queue=q1 wait=e1,e2 blocking=no
barrier queue=q1
write_rect s1 region=4,182 origin=0,5 slice_pitch=728 host_origin=6,2 host_row_pitch=6 data=70 queue=q1 wait=e2,e1 event=e3
read b1 queue=q1 wait=e3 event=e4
read b2 queue=q1
k33 = kernel add_through
w34 = usm size=254 kind=shared flags=INITIAL_PLACEMENT_HOST_INTEL
usm_write w34 data=7 queue=q1 wait=e2 event=e35
a36 = pointers w34+32
set_args k33 a36,data:100
usm_declare k33 w34
launch k33 size=48 local=16 queue=q1 wait=e35 flush=yes
usm_free w34 waits=yes
k37 = kernel add_through
w38 = usm size=256 kind=shared
a39 = pointers w38+28
set_args k37 a39,data:40
usm_indirect k37 kind=shared
launch k37 size=48 local=16 queue=q1 wait=e35,e2,e3,e1
finish q1
usm_read w38
