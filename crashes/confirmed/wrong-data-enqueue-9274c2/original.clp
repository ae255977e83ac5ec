clfuzz 1
setting "POCL_DEBUG=all"
setting "POCL_DEVICES=pthread pthread"
k1 = kernel copy_bytes
b2 = buffer size=2817 data=84
b3 = buffer size=6911 data=207
b4 = buffer size=6911 data=55
set_args k1 b3,b4
launch k1 size=4095 offset=2816 local=4095
launch k1 size=4095 offset=64 local=4095
fill b2 pattern=0x2f303132333435363738393a3b3c3d3e size=48 flush=yes
k6 = kernel_of k1
b7 = buffer size=11005 data=137
set_args k1 b7,b7
launch k1 size=4095 offset=6910 local=4095
copy b7 b2 target_offset=64 size=1 event=e8
c9 = command_buffer
copy b7 b2 target_offset=64 size=1 queue=c9 event=e10
copy b7 b7 source_offset=10996 target_offset=127 size=8 queue=c9 wait=e10 event=e11
launch k6 size=4095 offset=255 local=4095 queue=c9 event=e12
launch k6 size=4095 offset=11 local=4095 queue=c9
set_args k6 b7,b4
launch k6 size=4095 offset=255 local=4095 queue=c9 event=e14
launch k6 size=4095 offset=255 local=4095 queue=c9 event=e15
launch k6 size=4095 offset=512 local=4095 queue=c9 event=e16
launch k6 size=4095 offset=8 local=4095 queue=c9 event=e17
launch k6 size=4095 offset=255 local=4095 queue=c9 event=e19
finalize c9
enqueue c9
finish
enqueue c9
finish
enqueue c9 event=e20
launch k6 size=4095 offset=255 local=4095
read b2
read b3 event=e21
read b4
read b7 event=e22
