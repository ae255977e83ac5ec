clfuzz 1
q1 = queue
b1 = buffer size=64
b2 = buffer size=64
b3 = buffer size=64
b4 = buffer size=64
i1 = image size=1,4 order=A channel=UNORM_INT8 flags=COPY_HOST_PTR data=177 row_pitch=8 modern=yes
on_destroy i1
m1 = map_image i1 origin=0,1 region=1 queue=q1 event=e1 flush=yes blocking=no
wait e1
unmap m1 queue=q1 event=e2
u1 = user_event
b5 = buffer size=256 data=203
u50 = user_event
i52 = image size=12 type=IMAGE1D_BUFFER order=A channel=SIGNED_INT8 flags=WRITE_ONLY buffer=b2
m53 = map_image i52 origin=3 region=4 queue=q1 wait=u50 event=e54 blocking=no
complete u50
wait e54
unmap m53 queue=q1 event=e55
w58 = usm size=1363 kind=shared
usm_write w58 data=91 queue=q1
finish q1
query i52 IMAGE_DEPTH sized=yes
query i52 IMAGE_ROW_PITCH sized=yes
query i52 IMAGE_ARRAY_SIZE sized=yes
c60 = command_buffer queue=q1
finalize c60
enqueue c60 queue=q1 wait=u1 event=e62
copy b1 b5 source_offset=63 target_offset=4 size=1 queue=q1 wait=u1
b63 = buffer size=4097 flags=COPY_HOST_PTR data=165
fill b63 pattern=0x55565758595a5b5c5d5e5f606162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4 offset=2176 size=1536 event=e64
read b5
status e62
complete u1
read b1
read b2
read b3
read b4
read_image i1
read b5 queue=q1
usm_read w58
read b63
