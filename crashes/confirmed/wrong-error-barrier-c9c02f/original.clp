clfuzz 1
q1 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE
b2 = buffer size=64
b3 = buffer size=64
b4 = buffer size=64
b5 = buffer size=64
b6 = buffer size=64
b7 = buffer size=64
b8 = buffer size=64
b9 = buffer size=64
b10 = buffer size=64
b11 = buffer size=64
b12 = buffer size=64
b13 = buffer size=64
b14 = buffer size=64
b15 = buffer size=64
b16 = buffer size=1230 flags=WRITE_ONLY|ALLOC_HOST_PTR
on_destroy b16
marker queue=q1 event=e18
u19 = user_event
copy_rect b16 b6 region=8,4 source_origin=0,2,2 source_row_pitch=71 source_slice_pitch=426 target_origin=0,0,1 target_row_pitch=8 target_slice_pitch=32 queue=q1 wait=e18,u19
b20 = buffer size=256 flags=READ_WRITE|COPY_HOST_PTR data=187
retain b16
barrier legacy=yes queue=q1 wait=u19
v21 = svm size=256 fine=yes alignment=1
svm_write v21 size=19 data=106 queue=q1 wait=e18 flush=yes blocking=no edge=yes
complete u19
read b2
read b3 event=e22
read b4 event=e23
read b5
barrier queue=q1
read b6 queue=q1 event=e24
read b7 event=e25
read b8
read b9 event=e26
read b10 event=e27
read b11
read b12
read b13 event=e28
read b14
read b15
read b16
read b20
svm_read v21
