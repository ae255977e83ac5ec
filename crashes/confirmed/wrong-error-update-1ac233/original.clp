clfuzz 1
k1 = kernel tally
b2 = buffer size=17000 data=205
b3 = buffer size=4198 data=70
set_args k1 b2,b3,17
launch k1 size=4 offset=0 local=4
set_args k1 b3,b2,53
launch k1 size=128 offset=768 local=1
launch k1 size=5 offset=1025 local=1 event=e4
launch k1 size=192 offset=1 local=1 event=e5
launch k1 size=16
launch k1 offset=1024 local=1
launch k1 size=4 offset=64 local=1
c6 = command_buffer flags=SIMULTANEOUS_USE_KHR
launch k1 size=16 offset=16 local=1 queue=c6 event=e7
launch k1 size=2 local=1 queue=c6 event=e8
launch k1 size=16 queue=c6 event=e9
launch k1 size=1024 local=4 queue=c6 wait=e9 event=e10
finalize c6
launch k1 size=16 offset=10 local=1
launch k1 size=768 local=1
launch k1 size=16 offset=1024 local=1
fill b3 pattern=0x1c1d1e1f20212223 size=32
c11 = command_buffer flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
set_args k1 b3,b2,23
launch k1 size=48 local=4 queue=c11 event=e12
launch k1 size=64 offset=769 local=1 queue=c11
finalize c11
enqueue c11
enqueue c11
enqueue c11 flush=yes
update e12 size=1 local=1
