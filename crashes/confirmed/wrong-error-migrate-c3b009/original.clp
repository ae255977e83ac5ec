clfuzz 1
x1 = context
b2 = buffer size=5 data=147
b3 = buffer size=8193 data=147
copy b2 b3 source_offset=3 target_offset=7775 size=2
release x1
retain b2
c4 = command_buffer flags=SIMULTANEOUS_USE_KHR
fill b3 pattern=0x37 size=5 queue=c4 event=e5
c6 = command_buffer flags=MUTABLE_KHR
fill b3 pattern=0x37 size=5 queue=c6 event=e7
fill b3 pattern=0x03284d7297bce106 offset=80 size=104 queue=c6 wait=e7 event=e8
fill b3 pattern=0x505152535455565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f offset=5056 size=3136 queue=c6 wait=e8 event=e9
d11 = partition equally=yes
x10 = context partition=d11 devices=1,0
b12 = buffer size=352 data=177
retain b12
s13 = sub_buffer b12 origin=256 size=1 flags=READ_ONLY|HOST_WRITE_ONLY
b14 = buffer size=4199 data=56
copy s13 b14 target_offset=4198 size=1
c15 = command_buffer flags=MUTABLE_KHR
copy s13 b14 target_offset=2048 size=1 queue=c15 event=e16
finalize c15
enqueue c15
release x10
finish
enqueue c15 event=e17
migrate b14,s13
write s13 size=1 data=56 blocking=no skew=4095
c18 = command_buffer flags=MUTABLE_KHR
migrate b12
c20 = command_buffer flags=SIMULTANEOUS_USE_KHR|MUTABLE_KHR
copy s13 b14 target_offset=2048 size=1 queue=c20 event=e21
fill b14 pattern=0x74d93ea3086dd237 offset=512 size=128 queue=c20 event=e22
copy b14 b14 source_offset=2102 target_offset=6 size=2096 queue=c20 event=e23
copy b12 b14 source_offset=86 target_offset=1 size=127
use x1
retain b2
copy b3 b2 source_offset=1280 target_offset=2 size=1
read b2 event=e25
read b3 event=e26
use x10
read b12
read b14 flush=yes
