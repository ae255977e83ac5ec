clfuzz 1
b1 = buffer size=256 data=208
b2 = buffer size=252 data=199
copy b2 b1 source_offset=31 size=1 flush=yes
write b2 offset=1 size=144 data=73
w1 = usm size=33
usm_write w1 data=13
finish
usm_touch w1 size=30 data=89
fill b1 pattern=0xf85dc2278cf156bb2085ea4fb4197ee348ad1277dc41a60b70d53a9f0469ce3398fd62c72c91f65bc0258aef54b91e83e84db2177ce146ab1075da3fa4096ed3 size=256
w2 = usm size=1025 kind=shared
usm_write w2 data=68 event=e1
usm_migrate w2 size=257
w3 = usm size=256 kind=device
i113 = image size=16,31,2 type=IMAGE3D order=A channel=SNORM_INT16 flags=COPY_HOST_PTR data=133 legacy=yes
retain i113
marker event=e114
marker wait=e114 event=e115
k116 = kernel turn_groups
set_args k116 b1,local:64,data:102
launch k116 size=32 offset=0 local=16 event=e118
copy b1 b2 source_offset=120 target_offset=129 size=33
copy b1 b1 source_offset=8 target_offset=3 size=4
migrate b2,b1
k120 = kernel affine
set_args k120 b1,data:217
launch k120 size=16 offset=30
set_args k116 b1,local:72,_
launch k116 size=64 local=16
k121 = kernel geometry
set_args k121 b1,3
copy b1 b1 source_offset=6 size=3
set_args k116 b1,local:64,_
s123 = sub_buffer b1 origin=128 size=1
read b1 wait=e118 event=e124
read b2
usm_read w1 wait=e124
usm_read w2 wait=e114
usm_read w3 wait=e1,e124,e114,e115
read_image i113 event=e125
b126 = buffer size=4095 flags=READ_WRITE|ALLOC_HOST_PTR|COPY_HOST_PTR data=218
set_args k121 b126,1
launch k121 size=4,1,2 local=4,1,2 wait=e125,e118
launch k121 size=3,3 offset=0,0 local=1,1 wait=e1,e115
launch k121 size=5,7 local=5,1
copy b126 s123 source_offset=384 size=1 wait=e115
read b1 wait=e115,e125
read b126 wait=e1 event=e128
set_args k116 w1+12,local:12,_
launch k116 size=5 local=1 wait=e115 event=e130
fill_image i113 colour=0.0003876,0.0019166,-0.0625111,-0.0273751 origin=8,0,1 region=8,18
query w2 MEM_ALLOC_TYPE_INTEL
query w2 MEM_ALLOC_BASE_PTR_INTEL
query w2 MEM_ALLOC_SIZE_INTEL
query w2 MEM_ALLOC_DEVICE_INTEL sized=yes
query w2 MEM_ALLOC_FLAGS_INTEL
usm_read w1
read_image i113
