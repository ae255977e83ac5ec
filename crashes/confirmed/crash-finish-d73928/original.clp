clfuzz 1
k1 = kernel stage
b1 = buffer size=256 data=105
b2 = buffer size=256 data=188
k2 = kernel digest
query q QUEUE_CONTEXT
b5 = buffer size=20929 flags=READ_WRITE|ALLOC_HOST_PTR|COPY_HOST_PTR|HOST_WRITE_ONLY data=161
read b2 flush=yes
fill b2 pattern=0x6162636465666768696a6b6c6d6e6f707172737475767778797a7b7c7d7e7f808182838485868788898a8b8c8d8e8f909192939495969798999a9b9c9d9e9fa0a1a2a3a4a5a6a7a8a9aaabacadaeafb0b1b2b3b4b5b6b7b8b9babbbcbdbebfc0c1c2c3c4c5c6c7c8c9cacbcccdcecfd0d1d2d3d4d5d6d7d8d9dadbdcdddedfe0 size=128 event=e157
on_destroy b2
query b1 MEM_CONTEXT
query b1 MEM_OFFSET
k4 = kernel scan_groups
read b2
k7 = kernel digest
b8 = buffer size=64
read b8
k8 = kernel digest
b9 = buffer size=64
set_args k2 b1,b9,1,1
launch k2 size=16 local=1 wait=e157 event=e158
launch k2 size=12 local=1 wait=e157 event=e159
launch k2 size=4 offset=6 local=4 wait=e159 event=e160
launch k2 event=e161
s162 = sub_buffer b2 origin=0 size=113
s163 = sub_buffer b5 origin=1024 size=4096
s164 = sub_buffer b5 origin=128 size=6
thread
  i165 = image size=1,2,4 type=IMAGE3D channel=SIGNED_INT16
  read_image i165 origin=0,1 region=1,1,4 event=e166 flush=yes blocking=no edge=yes
thread
  i167 = image size=1,2,4 type=IMAGE3D channel=SIGNED_INT16
  read_image i167 origin=0,1 region=1,1,4 event=e168 flush=yes blocking=no edge=yes
thread
  i169 = image size=1,2,4 type=IMAGE3D channel=SIGNED_INT16
  read_image i169 origin=0,1 region=1,1,4 event=e170 flush=yes blocking=no edge=yes
join
read b1 wait=e160 flush=yes
b171 = buffer size=20929
copy b5 b171 flush=yes
read b171
read b9 wait=e161,e160,e158 event=e172
b173 = buffer size=4096
copy s163 b173 event=e174
read b173 wait=e168,e157,e161
b175 = buffer size=6
copy s164 b175
read b175 event=e176 flush=yes
read_image i165 event=e177 flush=yes
read_image i167
read_image i169 wait=e160,e159,e170,e166,e161,e157 event=e178
