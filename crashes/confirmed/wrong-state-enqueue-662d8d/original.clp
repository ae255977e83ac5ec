clfuzz 1
q1 = queue modern=yes
b2 = buffer size=64
b3 = buffer size=64
b4 = buffer size=64
b5 = buffer size=64
b6 = buffer size=81355 flags=READ_WRITE|USE_HOST_PTR data=69
retain b6
on_destroy b6
m7 = map b6 flags=WRITE
unmap m7
s8 = sub_buffer b6 origin=2048 size=79307
retain s8
on_destroy s8
k9 = kernel add
set_args k9 s8,data:122
launch k9 size=512 local=16 event=e10
launch k9 size=16 local=16 queue=q1 wait=e10 event=e11
launch k9 size=256 local=16 queue=q1
s12 = sub_buffer b6 origin=1920 size=79435
release s12
launch k9 size=13296 local=16 queue=q1 event=e13
launch k9 size=16 offset=0 local=16 wait=e11,e13 event=e14 flush=yes
u15 = user_event
b16 = buffer size=256 flags=ALLOC_HOST_PTR
migrate s8 flags=HOST queue=q1 wait=u15,e14
set_args k9 s8,data:4
launch k9 size=32 local=16 queue=q1 wait=e14,u15,e13 event=e17
flush
copy b4 s8 source_offset=4 target_offset=9 size=49 queue=q1 event=e18
c19 = command_buffer flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
i20 = image size=7,15 order=R channel=SIGNED_INT16 row_pitch=256 buffer=s8
fill_image i20 colour=0,-32767,32767,4096 origin=6,14 region=1 queue=c19 event=e21
launch k9 size=16 offset=0 local=16 queue=c19 event=e22
k23 = kernel look_up
b24 = buffer size=2048 data=77
set_args k23 s8,b24,512
launch k23 size=256 local=64 queue=c19 wait=e22 event=e25
launch k23 queue=c19
launch k23 size=8192 offset=0 local=64 queue=c19 event=e26
launch k23 size=64 local=64 queue=c19 event=e27
finalize c19
enqueue c19 wait=e10,u15,e18 event=e28 flush=yes
set_args k23 s8,b3,16
launch k23 size=16 queue=q1 wait=u15,e10,e18,e28 event=e29
launch k23 wait=e29 flush=yes
launch k23 size=5120 local=64 wait=e29
b30 = buffer size=4096 data=117
set_args k23 s8,b30,1024
complete u15
finish
launch k23 size=16 queue=q1 wait=e13,u15
read b2 event=e31
read b3 queue=q1
read b4 queue=q1 wait=e18,e14,e29
read b5 wait=e28,e18,e10,e17,u15,e31 event=e32
read b6 queue=q1 wait=e31 event=e33
read b16 wait=e17 event=e34
read b24 wait=e18 event=e35
read b30 queue=q1
