clfuzz 1
b1 = buffer size=4095 data=237
fill b1 pattern=0xb4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4b4 offset=64 size=64
s2 = sub_buffer b1 origin=2560 size=761
i3 = image size=48 type=IMAGE1D_BUFFER order=R channel=SIGNED_INT8 buffer=s2
write_image i3 region=35 row_pitch=43 data=195
read_image i3 origin=2 region=4 edge=yes
i4 = image size=5 order=R channel=SIGNED_INT16 flags=COPY_HOST_PTR data=71
k6 = kernel digest
b5 = buffer size=64
set_args k6 b5,b1,63,1
launch k6 size=16 local=1
read b5
read b1
read_image i4 flush=yes
