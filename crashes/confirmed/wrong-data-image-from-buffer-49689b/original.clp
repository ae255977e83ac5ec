clfuzz 1
u1 = user_event
b1 = buffer size=1025 data=237
write_rect b1 region=9 origin=8,2,3 row_pitch=33 host_origin=2,9,4 host_row_pitch=9 host_slice_pitch=36 data=155 wait=u1 blocking=no
s1 = sub_buffer b1 origin=512 size=16
b2 = buffer size=256 data=153
copy_rect s1 b2 region=1,1,15 source_origin=0,0,1 source_slice_pitch=1 target_origin=0,128,3 event=e1
s2 = sub_buffer b1 origin=0 size=1
complete u1
flush
thread
thread
join
status e1
s26 = sub_buffer b1 origin=512 size=513
s27 = sub_buffer b1 origin=512 size=31
k28 = kernel digest
set_args k28 b2,s26,4,1
launch k28 size=16 offset=0 local=1 wait=e1 event=e29
launch k28 size=4 offset=0 local=1 flush=yes
i30 = image size=15 type=IMAGE1D order=R channel=UNSIGNED_INT16 flags=COPY_HOST_PTR data=5 row_pitch=36 modern=yes
fill_image i30 colour=2049,65533,65532,16384 origin=4 region=1 wait=e29 event=e31
copy_image i30 i30 source_origin=12 target_origin=2 region=2 wait=u1 event=e32
launch k28 size=16 local=1 wait=e32,e29,u1 event=e33
launch k28 size=4 local=1 flush=yes
launch k28 size=16 offset=0 local=1 event=e34
image_from_buffer i30 s27 origin=7 region=6 event=e35
write_image i30 origin=2 region=1 row_pitch=6 data=168 blocking=no edge=yes
k37 = kernel digest
b36 = buffer size=64
set_args k37 b36,b1,16,1
launch k37 size=16 local=1 flush=yes
read b36 event=e38 flush=yes
read b1 flush=yes
k40 = kernel digest
b39 = buffer size=64
set_args k40 b39,b2,4,1
launch k40 size=16 local=1 event=e41
read b39
read b2 flush=yes
read_image i30 wait=e41,e33 event=e42
release b1
read b39 offset=57 size=1 wait=e31
b43 = buffer size=513 data=179
s44 = sub_buffer b43 origin=0 size=509 flags=WRITE_ONLY
read s1 flush=yes
read s2
read s26
read s27
read b43
