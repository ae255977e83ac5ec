clfuzz 1
q1 = queue properties=PROFILING_ENABLE modern=yes
q2 = queue properties=OUT_OF_ORDER_EXEC_MODE_ENABLE modern=yes
b3 = buffer size=8189 flags=READ_WRITE|HOST_WRITE_ONLY
retain b3
on_destroy b3
s4 = sub_buffer b3 origin=4096 size=4093
retain s4
m5 = map s4 flags=WRITE_INVALIDATE_REGION
unmap m5
w6 = usm size=256 kind=device
usm_write w6 data=25 queue=q1 event=e7
usm_write w6 offset=31 size=219 data=45 queue=q2 wait=e7 event=e8 blocking=no
marker queue=q2 wait=e8,e7 event=e10
m11 = map s4 flags=WRITE size=224 wait=e10 event=e12 blocking=no
wait e12
store m11 data=187
b13 = buffer size=127 data=166
unmap m11 queue=q2
finish q2
copy b13 s4 target_offset=512 size=127 queue=q1
on_destroy s4
copy b13 s4 source_offset=64 target_offset=4091 size=2 queue=q1
read b13 offset=15 size=4 queue=q1 wait=e12,e10,e8 event=e14 flush=yes skew=16
k15 = kernel tally
set_args k15 s4,w6,256
usm_declare k15 w6
launch k15 size=64 offset=0 queue=q2
finish q2
launch k15 size=64 queue=q2 wait=e12 event=e16
barrier queue=q2
usm_write w6 offset=255 size=1 data=51 queue=q2 event=e17 flush=yes blocking=no
copy_rect s4 s4 region=9,16,4 source_origin=0,3,2 source_row_pitch=9 target_origin=0,3,6 target_row_pitch=9 queue=q2
q18 = queue
k19 = kernel add
set_args k19 w6+16,data:114
launch k19 size=48 local=16 queue=q18 wait=e16,e17 event=e20
launch k19 size=16 local=4 queue=q18 event=e21 flush=yes
b22 = buffer size=8189
finish q2
copy b3 b22 queue=q2 wait=e10,e14,e7,e16,e8 event=e23
read b22 queue=q18 wait=e20,e10,e23 event=e24
b25 = buffer size=4093
copy s4 b25 queue=q18 wait=e16,e8 event=e26
read b25 queue=q2 wait=e23,e12,e26 event=e27
usm_read w6 queue=q18 wait=e23,e24 event=e28
read b13 queue=q18 wait=e26,e20 event=e29
