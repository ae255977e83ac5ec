clfuzz 1
b2 = buffer size=2049 data=245
k4 = kernel tally
b5 = buffer size=768 data=8
set_args k4 b2,b5,512
launch k4 size=192 local=16 event=e6
copy b5 b5 source_offset=512 target_offset=575 size=63
release k4
native_copy b5 b2 source_offset=128 target_offset=490 size=3
k9 = kernel digest
b8 = buffer size=64
set_args k9 b8,b2,32,1
launch k9 size=16 local=1
read b8
read b2 flush=yes
k11 = kernel digest
b10 = buffer size=64
set_args k11 b10,b5,12,1
launch k11 size=16 local=1
read b10
read b5
