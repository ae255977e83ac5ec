clfuzz 1
p1 = program add_stored via=retry options="-cl-std=CL3.0"
k3 = kernel_of p1
b4 = buffer size=256 data=149
set_args k3 b4
launch k3 local=1
release k3
finish
rebuild p1
k2 = kernel_of p1 all=yes
set_args k2 b4
launch k2 task=yes
on_destroy b4
release b4
b5 = buffer size=256 data=138
on_destroy b5
query b5 MEM_OFFSET
query b5 MEM_SIZE
query b5 MEM_USES_SVM_POINTER
on_destroy b5
query device DEVICE_IMAGE2D_MAX_HEIGHT sized=yes
query device DEVICE_TYPE
query device DEVICE_LOCAL_MEM_SIZE
fill b5 pattern=0xbce1062b50759abf offset=16 size=8
s7 = sub_buffer b5 origin=128 size=22 flags=READ_WRITE
query p1 PROGRAM_REFERENCE_COUNT
b8 = buffer size=2049 data=34
copy b5 b8 target_offset=15 size=256
query b8 MEM_ASSOCIATED_MEMOBJECT
query b8 MEM_FLAGS
query b8 MEM_REFERENCE_COUNT
read b5 event=e9
read b8
