clfuzz 1
q1 = queue modern=yes
b3 = buffer size=16997 data=240
i2 = image size=130 type=IMAGE1D_BUFFER channel=UNSIGNED_INT16 buffer=b3
s5 = sub_buffer b3 origin=9216 size=1328
marker queue=q1 event=e7 flush=yes
marker queue=q1 wait=e7 event=e8
marker queue=q1 event=e9
marker wait=e9,e8,e7 event=e10
on_destroy i2
c11 = command_buffer flags=SIMULTANEOUS_USE_KHR
k12 = kernel stage
b13 = buffer size=1328 data=25
set_args k12 s5,b13,local:4
launch k12 size=664 offset=0 local=1 queue=c11 event=e14
copy_image i2 i2 target_origin=122 region=5 queue=c11 event=e16
finalize c11
u17 = user_event
m18 = map_image i2 flags=WRITE_INVALIDATE_REGION origin=2 region=127 queue=q1 wait=e8,u17 blocking=no
complete u17
finish q1
unmap m18 wait=e10,e7,u17 event=e20
migrate i2 flags=HOST|CONTENT_UNDEFINED queue=q1 wait=e8,e9,e20 event=e19
image_from_buffer i2 b13 origin=129 region=1 offset=1320 queue=q1 wait=e20,e19,u17,e10,e7
launch k12 size=256 offset=3 local=1 queue=q1 wait=e19
retain i2
image_from_buffer i2 b13 origin=1 region=16 offset=24 queue=q1 wait=e8,e9 flush=yes
read b3 queue=q1 wait=e10,e8 flush=yes
read b13 queue=q1 wait=u17 event=e22
