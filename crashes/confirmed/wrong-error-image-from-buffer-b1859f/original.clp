clfuzz 1
b1 = buffer size=258 data=67
write b1 offset=239 size=8 data=179 skew=4095
write b1 offset=239 size=8 data=179 skew=4095
query b1 MEM_FLAGS
q122 = queue
finish
migrate b1 flags=HOST queue=q122 event=e123 flush=yes
migrate b1 flags=HOST queue=q122 event=e124 flush=yes
b125 = buffer size=513 data=173
i126 = image size=60 type=IMAGE1D_BUFFER buffer=b125
image_from_buffer i126 b1 origin=6 region=1 queue=q122 event=e127
image_from_buffer i126 b1 origin=6 region=1 queue=q122 event=e128
image_from_buffer i126 b1 origin=5 region=48 wait=e123,e124,e127,e128 event=e129
image_from_buffer i126 b1 origin=7 region=1 event=e130
q132 = queue
finish
migrate b1 flags=HOST queue=q122 event=e133 flush=yes
on_destroy b1
migrate b1 flags=HOST queue=q132 wait=e133 event=e134 flush=yes
i136 = image size=60 type=IMAGE1D_BUFFER buffer=b1
q139 = queue
migrate b1 flags=HOST queue=q122 wait=e134 event=e140 flush=yes
finish q122
finish q132
migrate b1 flags=HOST queue=q139 event=e141 flush=yes
b142 = buffer size=513 data=173
i143 = image size=60 type=IMAGE1D_BUFFER buffer=b142
v144 = svm size=10581 fine=yes alignment=64
svm_write v144 data=31 queue=q122 wait=e141
finish q122
svm_touch v144 offset=10240 size=33
m145 = svm_map v144 flags=WRITE offset=10576 size=1 queue=q139 wait=e141 blocking=no
finish q139
store m145 data=190
finish
write_rect b142 region=2,12 origin=2,32,2 row_pitch=2 data=57 queue=q122 event=e146 flush=yes
on_status e146 status=SUBMITTED
unmap m145 queue=q132 wait=e134 event=e148
svm_copy v144 v144 source_offset=6614 target_offset=2647 size=3967 queue=q132 event=e147
retain i136
c149 = command_buffer queue=q122
barrier legacy=yes queue=c149 event=e150
image_from_buffer i126 b1 origin=5 region=48 queue=c149 wait=e150
copy b1 b142 source_offset=242 target_offset=244 size=16 queue=c149 wait=e150 event=e151
barrier queue=c149
barrier queue=c149 event=e152
finalize c149
enqueue c149 queue=q139 wait=e141,e146 event=e153 flush=yes
read b1 queue=q122 wait=e129 flush=yes
read b125 wait=e124,e153,e140,e141,e148,e134
read b142 queue=q132
svm_read v144 queue=q139 wait=e148,e128 flush=yes
